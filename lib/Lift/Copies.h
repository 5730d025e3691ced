// Which classes can be copied more or less often than the source does, with no way to tell.
#pragma once

#include "clang/AST/DeclCXX.h"

namespace cu2cpp {

/// As plan::TypeNode has them, for a class that is defined.
bool isCopyable(const clang::CXXRecordDecl &record);
bool isAssignable(const clang::CXXRecordDecl &record);
bool startsUnset(const clang::CXXRecordDecl &record);

/// Whether a constructor or an assignment that takes an object of its own class copies each member
/// and does nothing else, as one that is written out by hand often does.
bool copiesMembers(const clang::CXXMethodDecl &method);

} // namespace cu2cpp
