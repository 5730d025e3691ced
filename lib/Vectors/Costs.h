// Guesses at how long a round takes, in instructions. No answer here can make a result wrong.
#pragma once

#include "Vectors/Memory.h"

namespace cu2cpp::vectors {

/// For one lane, in the loop as it was.
double scalarCost(const Shapes &shapes);
/// For a chunk. `masked` says that some of its lanes may not exist.
double chunkCost(const Shapes &shapes, const Accesses &accesses, const TargetTransformInfo &target,
                 bool masked);

/// The loads and stores that no vector instruction serves.
unsigned countScattered(const Shapes &shapes, const Accesses &accesses, bool onlyInLoops = false);

/// How many vectors' worth of lanes should go through the round together. A short inner loop waits
/// for its own results, unless it has several sets of them to work on.
unsigned usefulInterleaving(const Shapes &shapes);

} // namespace cu2cpp::vectors
