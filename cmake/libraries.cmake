# Finds the libraries.

set(FIXCAST_LLVM /usr/lib/llvm-19 CACHE PATH "The prefix of LLVM 19 or later")

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET glib-2.0>=2.70 libcjson)
pkg_check_modules(SOURCES REQUIRED IMPORTED_TARGET yaml-0.1 sqlite3)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
find_path(ZLIB_HEADERS zlib.h REQUIRED)

find_path(CLANG_HEADERS clang-c/Index.h HINTS ${FIXCAST_LLVM}/include REQUIRED)
find_library(CLANG_LIBRARY clang HINTS ${FIXCAST_LLVM}/lib REQUIRED)
file(REAL_PATH ${CLANG_LIBRARY} CLANG_FILE)
file(GLOB clang_versions ${FIXCAST_LLVM}/lib/clang/*)
find_path(CLANG_OWN_HEADERS stddef.h PATHS ${clang_versions} PATH_SUFFIXES include NO_DEFAULT_PATH REQUIRED)

# These would each double the time of a forecast, so they are opened when first needed, under the
# name of the version whose header is used.
function(find_late_library name header stem)
  find_path(${name}_HEADERS ${header} PATH_SUFFIXES lib${stem} REQUIRED)
  find_library(${name}_LIBRARY ${stem} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${name}_LIBRARY} OUTPUT_VARIABLE headers
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
  add_compile_definitions(FC_${name}="${CMAKE_MATCH_1}")
  include_directories(SYSTEM ${${name}_HEADERS})
endfunction()

find_late_library(LIBLINEAR linear.h linear)
find_late_library(LIBSVM svm.h svm)
find_late_library(LIBGIT2 git2.h git2)

# One line for each function of libgit2: see extract/git/library.h.
file(GLOB git_headers ${LIBGIT2_HEADERS}/git2/*.h ${LIBGIT2_HEADERS}/git2/sys/repository.h)
set(git_calls "")
foreach(header ${git_headers})
  file(STRINGS ${header} declarations REGEX "^GIT_EXTERN")
  string(REGEX MATCHALL "git_[a-z0-9_]+\\(" names "${declarations}")
  string(REGEX REPLACE "(git_[a-z0-9_]+)\\(;?" "#define \\1 FC_GIT_CALL(\\1)\n" lines "${names}")
  string(APPEND git_calls "${lines}")
endforeach()
file(CONFIGURE OUTPUT generated/libgit2_calls.h CONTENT "${git_calls}")
include_directories(SYSTEM ${XXHASH_HEADERS} ${ZLIB_HEADERS} ${PROJECT_BINARY_DIR}/generated)

# GCC's OpenMP reads its settings as it loads. Linked in, it does so after cli/main.c has set one.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  find_library(GOMP_ARCHIVE libgomp.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
  set_property(TARGET OpenMP::OpenMP_C PROPERTY INTERFACE_LINK_LIBRARIES ${GOMP_ARCHIVE})
endif()
