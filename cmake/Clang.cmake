# Finds Clang 19 or later, and defines cu2cpp_clang: its headers and shared libraries.

file(GLOB llvm_roots /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_roots})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "cu2cpp needs Clang 19 or later, but found ${LLVM_PACKAGE_VERSION}")
endif()

# Clang's own CMake package refuses to load unless every one of its tools is installed.
find_library(CU2CPP_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_library(cu2cpp_clang INTERFACE)
target_include_directories(cu2cpp_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cu2cpp_clang INTERFACE ${CU2CPP_CLANG_LIBRARY} LLVM)
target_compile_definitions(cu2cpp_clang INTERFACE
  CU2CPP_CLANG_DRIVER="${LLVM_TOOLS_BINARY_DIR}/clang++"
  CU2CPP_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

cu2cpp_precompile(cu2cpp_clang_headers
  LINK cu2cpp_clang
  HEADERS <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
          <clang/AST/ExprCXX.h> <clang/AST/RecursiveASTVisitor.h> <clang/AST/StmtCXX.h>
          <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>)
