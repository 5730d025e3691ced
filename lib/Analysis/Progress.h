// The three ways in which a loop is shown to end with no help from another thread.
#pragma once

#include "Analysis/Influence.h"

namespace cu2cpp {

/// The test that ends a counted loop: it compares a local that each round steps, and that nothing
/// else changes. Null if there is none.
const clang::Expr *findCounterTest(const Loop &loop, const Variables &unaliased);

/// What a call of atomicAdd, fetch_add or their like works on; null for any other node.
const clang::Expr *atomicAddress(const clang::Stmt &node);

/// Whether `node` is an atomic that is sure to move an integer up, or sure to move it down.
bool drawsTicket(const clang::Stmt &node);

/// An atomic that draws a ticket, where the loop ends once tickets pass a bound and gives none
/// back. `hasAtomics` tells whether a node calls a function with an atomic in it. Null if there is
/// none.
const clang::Stmt *findBoundedTicket(const Loop &loop,
                                     llvm::function_ref<bool(const clang::Stmt &)> hasAtomics);

/// A compare-and-swap that expects what the thread saw last, where the loop ends once it succeeds.
/// It fails only if another thread has made progress. So does one that probes a hash table. Null if
/// there is none.
const clang::Stmt *findRetriedSwap(const Loop &loop);

} // namespace cu2cpp
