// Finds the loops in which a thread may be waiting for another.
#pragma once

#include "Analysis/Effect.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace cu2cpp {

/// The loops whose end depends on an atomic or volatile value that they keep observing, and the
/// labels of a body that has such values. A compare-and-swap retry and a loop that draws tickets
/// from a counter end by themselves, and are left out.
std::vector<const clang::Stmt *>
findWaitingLoops(const clang::Stmt &body,
                 llvm::function_ref<Effects(const clang::FunctionDecl &)> effectsOf);

} // namespace cu2cpp
