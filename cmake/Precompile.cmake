# Parsing system headers is most of the cost of this build, so targets share precompiled ones.

# An upgraded package dates its headers in the past. Nothing is rebuilt then, and Clang would refuse
# the precompiled header until the build folder is deleted.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-validate-pch>")

# Defines a target to name in target_precompile_headers(... REUSE_FROM <name>).
function(cu2cpp_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINK")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

cu2cpp_precompile(cu2cpp_standard_headers
  HEADERS <algorithm> <array> <filesystem> <functional> <map> <memory> <optional> <set> <sstream>
          <string> <unordered_map> <variant> <vector>)
