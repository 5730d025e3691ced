// What a program's templates ask of the types that they are given. An answer may depend on whether
// a member is public.
#pragma once

#include "clang/AST/DeclarationName.h"
#include "llvm/ADT/DenseSet.h"

namespace cu2cpp {

struct Probes {
  /// Members of unknown classes that are named within a type, a template argument or a requirement.
  llvm::DenseSet<clang::DeclarationName> members;
  /// Whether it asks if a class is an aggregate or has a standard layout.
  bool asksForLayout = false;
};

/// Leaves out system headers, which know nothing of a user's private members.
Probes findProbes(clang::ASTContext &ast);

} // namespace cu2cpp
