# The Python package goes in the toolkit. Its C++ is compiled later, against the user's PyTorch.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/${CU2CPP_TOOLKIT}/python SYMBOLIC)
install(DIRECTORY cu2cpp_torch DESTINATION ${CU2CPP_TOOLKIT}/python PATTERN __pycache__ EXCLUDE)
install(FILES pyproject.toml DESTINATION ${CU2CPP_TOOLKIT}/python)
