find_package(TBB REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

# Programs spend their time here, so it is optimised even in a build that names no build type.
add_compile_options($<$<OR:$<CONFIG:>,$<CONFIG:None>>:-O2>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cu2cpp_runtime SHARED ${sources})
set_target_properties(cu2cpp_runtime PROPERTIES OUTPUT_NAME cu2cpp)
target_include_directories(cu2cpp_runtime PUBLIC include PRIVATE src)
target_link_libraries(cu2cpp_runtime PRIVATE TBB::tbb Boost::context Threads::Threads)
add_library(cu2cpp::runtime ALIAS cu2cpp_runtime)
cu2cpp_toolkit_library(cu2cpp_runtime libcudart.so libcudart_static.a libcuda.so)
