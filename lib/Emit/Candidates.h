// Finds code whose meaning changes when the merged view adds the declarations that its side lacks.
#pragma once

#include "Emit/Differences.h"
#include "Frontend/Parse.h"

namespace cu2cpp {

/// `own` is the view of `side`. Only `other` has `lacking`, and only `own` has `ownOnly`.
std::optional<Conflict> findChangedResolution(Side side, View own, View other,
                                              llvm::ArrayRef<const clang::NamedDecl *> lacking,
                                              llvm::ArrayRef<const clang::NamedDecl *> ownOnly);

} // namespace cu2cpp
