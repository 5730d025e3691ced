find_package(TBB REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Backtrace.cmake)

# Programs spend their time here, so it is optimised even in a build that names no build type.
add_compile_options($<$<OR:$<CONFIG:>,$<CONFIG:None>>:-O2>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB checker_sources CONFIGURE_DEPENDS src/checking/*.cpp)
list(REMOVE_ITEM sources ${checker_sources})

add_library(cu2cpp_runtime SHARED ${sources})
set_target_properties(cu2cpp_runtime PROPERTIES OUTPUT_NAME cu2cpp)
target_include_directories(cu2cpp_runtime PUBLIC include PRIVATE src)
target_link_libraries(cu2cpp_runtime PRIVATE TBB::tbb Boost::context Threads::Threads
                                             ${backtrace_library})
target_link_options(cu2cpp_runtime PRIVATE LINKER:--exclude-libs,lib${backtrace_library}.a)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(src/intrinsics/WideAtomics.cpp PROPERTIES COMPILE_OPTIONS -mcx16)
endif()
# NVTX is all in its headers, but makefiles link it, and CMake 3.25.1 fails without it.
cu2cpp_toolkit_library(cu2cpp_runtime libcudart.so libcudart_static.a libcuda.so libnvToolsExt.so
                       libnvidia-ml.so)

# What --sanitize links. It reads debug information with GCC's libbacktrace.
add_library(cu2cpp_checker SHARED ${checker_sources})
target_include_directories(cu2cpp_checker PRIVATE src include ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(cu2cpp_checker PRIVATE CU2CPP_BUILDING_CHECKER)
# By name and not by path, which would be recorded, because the runtime has no soname.
target_link_libraries(cu2cpp_checker PRIVATE -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -lcu2cpp
                                             Boost::headers cu2cpp_Sarif ${backtrace_library})
add_dependencies(cu2cpp_checker cu2cpp_runtime)
set_target_properties(cu2cpp_checker PROPERTIES BUILD_RPATH "$ORIGIN")
target_link_options(cu2cpp_checker PRIVATE LINKER:--exclude-libs,ALL)
cu2cpp_toolkit_library(cu2cpp_checker)
set_source_files_properties(src/checking/Places.cpp src/system/SourceLines.cpp PROPERTIES
                            COMPILE_OPTIONS -idirafter${backtrace_headers})

# Calls within a library are direct. That keeps barriers cheap, and keeps a program's own copies of
# templates, which may be instrumented, from replacing ours.
foreach(library cu2cpp_runtime cu2cpp_checker)
  target_compile_options(${library} PRIVATE -fno-semantic-interposition -fno-plt)
  target_link_options(${library} PRIVATE LINKER:-Bsymbolic-functions)
endforeach()

add_subdirectory(libs)
add_subdirectory(torch)
