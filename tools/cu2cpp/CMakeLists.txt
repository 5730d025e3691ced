find_package(CLI11 REQUIRED)

# CLI11 and Clang are both slow to compile, so no file sees the two.
add_library(cu2cpp_command_line OBJECT CommandLine.cpp)
target_include_directories(cu2cpp_command_line PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(cu2cpp_command_line PRIVATE CU2CPP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cu2cpp_command_line PRIVATE CLI11::CLI11)

add_executable(cu2cpp Actions.cpp Completions.cpp Main.cpp Manual.cpp Output.cpp)
set_target_properties(cu2cpp PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_compile_definitions(cu2cpp PRIVATE
  CU2CPP_TOOLKIT="${CU2CPP_TOOLKIT}" CU2CPP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cu2cpp PRIVATE cu2cpp_command_line cu2cpp_Editor cu2cpp_Emit)

# The man pages and shell completions of both commands, from their tables of options.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET cu2cpp POST_BUILD VERBATIM
                     COMMAND cu2cpp --write-manuals ${PROJECT_BINARY_DIR}/share)
  foreach(folder man bash-completion zsh fish)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder} DESTINATION share)
  endforeach()
endif()
