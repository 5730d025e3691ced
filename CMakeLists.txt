cmake_minimum_required(VERSION 3.25)
project(cu2cpp VERSION 0.1.0 DESCRIPTION "Runs CUDA programs on the CPU" LANGUAGES C CXX)

option(CU2CPP_BUILD_TRANSLATOR "Build cu2cpp, which needs LLVM" ON)
option(CU2CPP_BUILD_TESTS "Build the tests, which need Catch2" OFF)
option(CU2CPP_WERROR "Treat warnings in our own code as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CU2CPP_WERROR})
add_compile_options(-Wall -Wextra)

# The build tree has the shape of an installed one: the tools in bin/, and the headers and
# libraries in a toolkit-shaped folder that the tools find relative to themselves.
include(cmake/Toolkit.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CU2CPP_TOOLKIT}/lib64)

include(cmake/Precompile.cmake)
if(CU2CPP_BUILD_TRANSLATOR)
  include(cmake/Clang.cmake)
endif()

add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tools)
include(cmake/Package.cmake)

if(CU2CPP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
