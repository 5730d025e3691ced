// Gives a loop that will enclose a loop over lanes more work for each round, so that a lane's
// variables stay in registers for longer, and its data comes in time.
#pragma once

#include "Lowering/Walk.h"

namespace cu2cpp::plan {

/// For a counted loop that only accumulates: its counter, a loop that does several rounds at a
/// time, and the original for the rest. Empty for any other loop.
Body jamRounds(const Stmt &loop, Plan &plan);

/// For a small loop that narrows, and steps by a warp: its counter, a loop for the rounds that all
/// 32 lanes take, and the original for the rest. Empty for any other loop.
Body peelWholeWarp(const Stmt &loop, Plan &plan);

/// Whether a loop that runs in lockstep can do several rounds in one loop over lanes.
bool canRepeatInLane(const Stmt &loop);

/// One round of such a loop, with variables of their own.
Body copyOfRound(const Stmt &loop, Plan &plan);

/// Whether lanes that have left such a loop may go on running a statement of it: one that only
/// computes a float that they never read again.
bool needsNoMask(const Stmt &stmt, const Variables &seenOutside);

/// For a grid-stride loop: statements that prefetch what its lanes will read two rounds later.
Body prefetches(const Stmt &loop);

} // namespace cu2cpp::plan
