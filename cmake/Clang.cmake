# Defines cu2cpp_clang: the headers and shared libraries of Clang 19 or later.
file(GLOB llvm_roots /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
find_package(Clang REQUIRED CONFIG HINTS ${llvm_roots})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "cu2cpp needs Clang 19 or later, but found ${LLVM_PACKAGE_VERSION}")
endif()

add_library(cu2cpp_clang INTERFACE)
target_include_directories(cu2cpp_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(cu2cpp_clang INTERFACE clang-cpp LLVM)
target_compile_definitions(cu2cpp_clang INTERFACE
  CU2CPP_CLANG_DRIVER="${LLVM_TOOLS_BINARY_DIR}/clang++"
  CU2CPP_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# Parsing Clang's headers is most of the cost of compiling a file that uses them.
target_precompile_headers(cu2cpp_clang INTERFACE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/RecursiveASTVisitor.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>
  <clang/Lex/Preprocessor.h>)
