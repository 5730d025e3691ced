// nvcc reads the body of a template in the device's view only when it instantiates it, so libraries
// hold bodies there that are not valid C++.
#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

#include <vector>

namespace cu2cpp {

using Functions = llvm::SetVector<const clang::FunctionDecl *>;

/// The outermost function around `scope`, if it is a template or a member of one; or null.
const clang::FunctionDecl *enclosingTemplate(const clang::DeclContext *scope);

/// Removes the templates of which the program uses an instantiation.
void dropInstantiated(Functions &templates, clang::ASTContext &context);

/// The tokens between the braces of the body, less the directives. Nothing if a macro holds a
/// brace.
std::vector<clang::Token> tokensOfBody(const clang::FunctionDecl &function);

/// Calls `visit` for each function outside functions, instantiations included.
void forEachFunction(const clang::Decl &decl,
                     llvm::function_ref<void(const clang::FunctionDecl &)> visit);

} // namespace cu2cpp
