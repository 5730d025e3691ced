// Where each lane goes along a row of its own, every round of the loop is a gather. Written out a
// few times, the loop has loads that make a bundle.
#pragma once

#include "Vectors/Round.h"

namespace cu2cpp::vectors {

void unrollRows(const Round &round, const Storage &storage, FunctionAnalysisManager &analyses);

} // namespace cu2cpp::vectors
