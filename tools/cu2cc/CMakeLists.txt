add_executable(cu2cc Main.cpp)
target_link_libraries(cu2cc PRIVATE cu2cpp_Driver)
