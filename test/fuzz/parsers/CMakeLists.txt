# Harnesses for libFuzzer. NAME.txt holds the seeds and past findings of NAME.cpp, one a line, and
# a test replays them.

function(cu2cpp_harness name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(fuzz_${name} ${name}.cpp ${arg_SOURCES})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src
                                                  ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LINK})
  if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    cu2cpp_test(fuzz/${name} $<TARGET_FILE:fuzz_${name}> ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt)
  endif()
endfunction()

add_compile_options(-O0)
add_library(fuzz_replay STATIC Replay.cpp)
cu2cpp_harness(Options LINK cu2cpp_Driver)
cu2cpp_harness(Ptx LINK cu2cpp_Ptx)
cu2cpp_harness(Format SOURCES ${PROJECT_SOURCE_DIR}/runtime/src/execution/Format.cpp)
cu2cpp_harness(Suppressions SOURCES ${PROJECT_SOURCE_DIR}/runtime/src/checking/Suppressions.cpp)
