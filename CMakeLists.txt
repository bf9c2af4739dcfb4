cmake_minimum_required(VERSION 3.22)
project(fixcast VERSION 0.3.0 LANGUAGES C)

option(FIXCAST_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FIXCAST_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/libraries.cmake)

add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
  -Wstrict-prototypes -Wmissing-prototypes $<$<BOOL:${FIXCAST_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)
if(FIXCAST_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

function(add_layer name)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
endfunction()

add_layer(corpus corpus)
target_link_libraries(corpus PUBLIC PkgConfig::BASE ${CSV_LIBRARY} m)

add_layer(extract extract extract/source extract/genprog extract/c extract/ansible extract/git)
target_link_libraries(extract PUBLIC corpus PkgConfig::SOURCES OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
target_compile_definitions(extract PRIVATE FC_CLANG_HEADERS="${CLANG_OWN_HEADERS}"
                           FC_LIBCLANG="${CLANG_FILE}" FC_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")

add_layer(walker extract/c/worker)
target_include_directories(walker SYSTEM PUBLIC ${CLANG_HEADERS})
target_link_libraries(walker PUBLIC extract ${CLANG_LIBRARY})

add_layer(forest forest forest/learners forest/study)
target_link_libraries(forest PUBLIC corpus OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

# Compiles a file in, as `const unsigned char NAME[]` with a NUL after it, and `NAME_size`.
function(embed name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} BYTES HEX)
  string(REGEX REPLACE "(..)" "0x\\1," BYTES "${BYTES}")
  configure_file(cli/embedded.c.in ${name}.c @ONLY)
  target_sources(fixcast PRIVATE ${PROJECT_BINARY_DIR}/${name}.c)
endfunction()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c cli/options/*.c cli/report/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/worker\\.c$")
add_executable(fixcast ${cli_sources})
target_compile_definitions(fixcast PRIVATE FC_VERSION="${PROJECT_VERSION}")
target_link_libraries(fixcast PRIVATE extract forest)
# libgit2 is to call these two, of extract/git/library.c.
target_link_options(fixcast PRIVATE LINKER:--export-dynamic-symbol=mbedtls_x509_crt_parse_file
                    LINKER:--export-dynamic-symbol=inflate)

embed(fc_builtin_model corpus/data/model.json)
file(GLOB embedded CONFIGURE_DEPENDS corpus/data/built-in/* cli/report/*.css)
foreach(path ${embedded})
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER fc_${name} name)
  embed(${name} ${path})
endforeach()

add_executable(fixcast-worker cli/worker.c)
target_link_libraries(fixcast-worker PRIVATE walker Threads::Threads)
add_dependencies(fixcast fixcast-worker)

include(cmake/install.cmake)
include(cmake/fuzz.cmake)
