// Puts vector code ahead of a loop over lanes, which is left with the few lanes that remain.
#pragma once

#include "Vectors/LaneLoop.h"

#include "llvm/IR/PassManager.h"

namespace cu2cpp::vectors {

/// Returns what it has done, in words. Throws Declined, before it has changed anything.
std::string vectorise(const LaneLoop &loop, const Storage &storage,
                      FunctionAnalysisManager &analyses);

} // namespace cu2cpp::vectors
