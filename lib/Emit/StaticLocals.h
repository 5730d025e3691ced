// Makes the static variables of device functions known to the runtime, so that each device has its
// own copy and a reset restores it.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

namespace cu2cpp {

/// The static locals whose addresses may be stored, by their places, and whether each device can
/// have separate memory for each.
using StoredLocals = std::map<clang::SourceLocation, bool>;

/// Has each variable registered at start-up. Returns whether there is any, in which case the output
/// needs cu2cpp/static_local.h.
bool registerStaticLocals(const Inventory &inventory, const StoredLocals &stored,
                          const SourceLog &log, Rewrite &edits);

/// For a static anonymous union, the reference through which the output reaches its members. An
/// inner scope may hide the first member's name, and still use the others.
std::optional<std::string> aliasOfUnion(const clang::VarDecl &variable, const SourceLog &log);

/// Those that are not constant. Host and device have a copy each of such a variable.
std::vector<const clang::VarDecl *> staticLocalsOf(const clang::FunctionDecl &function);
inline bool hasStaticLocal(const clang::FunctionDecl &function) {
  return !staticLocalsOf(function).empty();
}

} // namespace cu2cpp
