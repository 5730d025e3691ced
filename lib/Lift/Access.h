// Lowered code stands in the kernel, but holds the bodies of member functions. The classes whose
// private members it names are opened: the output makes all their members public.
#pragma once

#include "clang/AST/DeclCXX.h"

#include <set>
#include <string>

namespace cu2cpp {

/// By their qualified names, which hold in both views of a file.
using OpenedClasses = std::set<std::string>;

/// For a class as it is written: whether its layout and its type traits would stay as they are.
bool canOpen(const clang::CXXRecordDecl &written);

/// Whether the declaration is public, or now is because its class has joined `opened`.
bool gainAccess(const clang::Decl &decl, OpenedClasses *opened);

} // namespace cu2cpp
