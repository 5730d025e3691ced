# Finds GCC's libbacktrace, which reads debug information. Sets backtrace_library, which is a name to
# link, and backtrace_headers.

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
if(IS_ABSOLUTE "${archive}")
  set(backtrace_library backtrace)
  # Clang searches GCC's own folder for libraries, but not for headers.
  cmake_path(REPLACE_FILENAME archive include OUTPUT_VARIABLE backtrace_headers)
else()
  # conda-forge's GCC, unlike Debian's, has only the copy that version 14 keeps for <stacktrace>.
  set(backtrace_library stdc++exp)
  set(backtrace_headers ${CMAKE_CURRENT_LIST_DIR}/libstdc++-backtrace)
endif()
