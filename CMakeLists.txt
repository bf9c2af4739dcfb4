cmake_minimum_required(VERSION 3.22)
project(fixcast VERSION 0.1.0 LANGUAGES C)

option(FIXCAST_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FIXCAST_WERROR "Treat warnings as errors" OFF)
set(FIXCAST_LLVM /usr/lib/llvm-19 CACHE PATH "The prefix of LLVM 19 or later")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET glib-2.0>=2.70 libcjson)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
find_path(LIBLINEAR_HEADERS linear.h REQUIRED)
find_path(CLANG_HEADERS clang-c/Index.h HINTS ${FIXCAST_LLVM}/include REQUIRED)
find_library(CLANG_LIBRARY clang HINTS ${FIXCAST_LLVM}/lib REQUIRED)

# LIBLINEAR is opened at run time, under the name of the version whose header is used.
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
file(REAL_PATH ${LIBLINEAR_LIBRARY} LIBLINEAR_FILE)
string(REGEX MATCH "liblinear\\.so(\\.[0-9]+)?" LIBLINEAR_SONAME ${LIBLINEAR_FILE})

add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${XXHASH_HEADERS} ${LIBLINEAR_HEADERS})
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

add_layer(extract extract extract/source extract/genprog extract/c)
target_link_libraries(extract PUBLIC corpus OpenMP::OpenMP_C)

add_layer(walker extract/c/worker)
target_include_directories(walker SYSTEM PUBLIC ${CLANG_HEADERS})
target_link_libraries(walker PUBLIC extract ${CLANG_LIBRARY})

add_layer(forest forest forest/learners forest/study)
target_compile_definitions(forest PRIVATE FC_LIBLINEAR="${LIBLINEAR_SONAME}")
target_link_libraries(forest PUBLIC corpus OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS corpus/data/model.json)
file(READ corpus/data/model.json MODEL_BYTES HEX)
string(REGEX REPLACE "(..)" "0x\\1," MODEL_BYTES "${MODEL_BYTES}")
configure_file(cli/builtin_model.c.in builtin_model.c @ONLY)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c cli/report/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/worker\\.c$")
add_executable(fixcast ${cli_sources} ${PROJECT_BINARY_DIR}/builtin_model.c)
target_compile_definitions(fixcast PRIVATE FC_VERSION="${PROJECT_VERSION}")
target_link_libraries(fixcast PRIVATE extract forest)

add_executable(fixcast-worker cli/worker.c)
target_link_libraries(fixcast-worker PRIVATE walker Threads::Threads)
add_dependencies(fixcast fixcast-worker)
