// Rewrites the declarations of variables that live on the device.
#pragma once

#include "Emit/Declarators.h"
#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

namespace cu2cpp {

/// How code reaches a __shared__ variable: by its bare name, or as `name()`.
enum class SharedAccess { Reference, Getter };

/// Rewrites one declaration, of one or more __shared__ variables, for cu2cpp/shared.h.
void rewriteShared(llvm::ArrayRef<const clang::VarDecl *> variables, SharedAccess access,
                   const SourceLog &log, Rewrite &edits);

/// What takes the place of such a declaration in the readable form: for each variable, a statement
/// like `auto &tile = CU2CPP_SHARED(float[16]);`.
std::string sharedReferences(llvm::ArrayRef<Declarator> declarators, const SourceLog &log,
                             const Rewrite &edits, const std::set<std::string> &unstableMacros);

/// Rewrites the __shared__ variables outside functions, and registers those in other device
/// memory. Returns the registrations that must stand at the end of the file.
std::string rewriteGlobals(const Inventory &inventory, const SourceLog &log, Rewrite &edits);

} // namespace cu2cpp
