# The target `fuzzers`: one program for each harness in tests/fuzz/. tools/fuzz runs them.

file(GLOB harnesses CONFIGURE_DEPENDS tests/fuzz/*.c)
list(FILTER harnesses EXCLUDE REGEX "/harness\\.c$")

add_library(harness OBJECT EXCLUDE_FROM_ALL tests/fuzz/harness.c)
target_link_libraries(harness PUBLIC extract forest)
target_compile_definitions(harness PRIVATE FC_MODEL_PATH="${PROJECT_SOURCE_DIR}/corpus/data/model.json")

# Named as a file, so that a GCC build can link it too. Only Clang's has the coverage that guides it.
file(GLOB libfuzzer ${FIXCAST_LLVM}/lib/clang/*/lib/linux/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)

add_custom_target(fuzzers)
foreach(path ${harnesses})
  get_filename_component(name ${path} NAME_WE)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${path})
  target_link_libraries(fuzz-${name} PRIVATE harness ${libfuzzer} stdc++)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
