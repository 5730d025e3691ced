// Makes the static variables of device functions known to the runtime, so that each device has its
// own copy and a reset restores it.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

namespace cu2cpp {

/// Each variable is registered when its declaration is first reached. Returns text for the end of
/// the file, which tells the runtime from the start that the program has device variables.
std::string registerStaticLocals(const Inventory &inventory, const SourceLog &log, Rewrite &edits);

/// In the order in which the runtime needs them.
enum class Registration { Symbol, StoredAddress };

/// Puts `text`, a static declaration, after that of a static local. It is repeated at the later
/// labels of the block, since a jump to one passes the declaration by.
void addRegistration(const clang::VarDecl &variable, Registration kind, const std::string &text,
                     const SourceLog &log, Rewrite &edits);

/// In the output, an anonymous union is named after its first member, which keeps its symbol.
std::string nameOfStaticLocal(const clang::VarDecl &variable);

/// For a static anonymous union, the reference through which the output reaches its members. An
/// inner scope may hide the first member's name, and still use the others.
std::optional<std::string> aliasOfUnion(const clang::VarDecl &variable, const SourceLog &log);

/// Those that are not constant. Host and device have a copy each of such a variable.
std::vector<const clang::VarDecl *> staticLocalsOf(const clang::FunctionDecl &function);
inline bool hasStaticLocal(const clang::FunctionDecl &function) {
  return !staticLocalsOf(function).empty();
}

} // namespace cu2cpp
