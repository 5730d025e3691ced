// Guesses at which form of a loop is faster. No answer here can make a result wrong.
#pragma once

#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Step.h"
#include "Plan/Plan.h"

namespace cu2cpp::plan {

/// A rough count, with constant loops written out.
unsigned operationsOf(const Body &body);

/// Whether a compiler could vectorise a loop over lanes that has these effects.
bool allowsVectors(Effects effects);

/// Whether the plugin will make vectors of the code of a Strips, with its loops and branches where
/// they are. A thread's variables can then stay in registers.
bool staysInLanes(const Stmt &strips, const Plan &plan);

/// Whether a loop goes through global memory, with lanes on neighbouring elements. More lanes in
/// each round make longer runs of it.
bool streams(const Stmt &loop, const Aliases &aliases);

/// Whether the loop runs a small, constant number of times and is small enough to be written out.
bool isShortAndConstant(const Stmt &loop);

bool hasOnlyShortLoops(const Body &body);

/// Whether it is a small loop that halves or doubles a counter, between bounds that are constant
/// once the block's size is.
bool isShortLadder(const Stmt &loop);

/// For a loop over lanes that may be vectorised: whether it should be.
bool gainsFromVectors(const Stmt &lanes, const Geometry &geometry);

/// Whether it does little but go through data that each lane has in one piece. Vectors across lanes
/// would gather that word by word, where vectors within a lane load it whole.
bool losesByGathers(const Stmt &lanes);

/// For a vectorised loop over a whole warp: whether it should be one round of 32 lanes.
bool fitsRegistersAsWarp(const Stmt &lanes);

/// For a loop that all lanes run equally often: whether the loop over lanes should go inside it.
bool gainsFromHoisting(const Stmt &loop);

/// For such a loop in which each lane sums a row of its own: whether a few lanes should go round
/// together, so that one's additions fill the time in which another's are under way.
bool gainsFromInterleaving(const Stmt &loop);

/// For a loop that lanes run unequally often: whether they should go round together, under a mask.
bool gainsFromLockstep(const Stmt &loop);

/// Whether a thread that runs `arm` may come to a load that all lanes agree on.
bool loadsUniformly(const Body &arm);

/// For a branch that lanes take differently: whether it should be a mask, so that such loads can be
/// made ahead of the loop over lanes.
bool sharesLoads(const Stmt &branch);

/// As the arm that handles a border is.
bool isCheapToCopy(const Body &arm);

/// Whether a body is small, and changes nothing but each lane's variables.
bool onlyAccumulates(const Body &body, unsigned mostOperations);

} // namespace cu2cpp::plan
