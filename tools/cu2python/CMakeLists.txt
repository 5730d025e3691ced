configure_file(cu2python ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cu2python COPYONLY)
install(PROGRAMS cu2python DESTINATION bin)
