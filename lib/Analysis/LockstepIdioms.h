// Two races that a GPU hides, since the lanes of a warp move together, and that real programs have.
#pragma once

#include "clang/AST/Expr.h"

namespace cu2cpp {

class EffectAnalysis;

/// The target of `before`, if that is a store and `next` an `if` that stores too; else null. Where
/// all lanes store and then some store again, the second store lands last on a GPU.
const clang::Expr *storesAgain(const clang::Stmt &before, const clang::Stmt &next);

/// As `if (warps > 1) __syncthreads();` does. Code that skips a barrier because its block is one
/// warp counts on the lanes being together.
bool maySkipBarrier(const clang::IfStmt &branch, EffectAnalysis &effects);

} // namespace cu2cpp
