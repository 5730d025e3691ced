// Finds the loops in which a thread may be waiting for another.
#pragma once

#include "Analysis/Effect.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace cu2cpp {

/// The loops whose end may depend on an atomic or volatile value that they keep observing, and the
/// labels that a body with such values jumps back to. A loop is left out where Progress.h shows
/// that it ends by itself.
std::vector<const clang::Stmt *>
findWaitingLoops(const clang::Stmt &body,
                 llvm::function_ref<Effects(const clang::FunctionDecl &)> effectsOf);

} // namespace cu2cpp
