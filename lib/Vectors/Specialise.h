// Versions of a round for the usual values of numbers that are only known at run time.
#pragma once

#include "Vectors/Version.h"

#include <list>

namespace cu2cpp::vectors {

/// `versions` holds the general one. Puts ahead of it those that are worth their build time.
void specialise(std::list<Version> &versions, const LaneLoop &loop, const Storage &storage,
                FunctionAnalysisManager &analyses);

} // namespace cu2cpp::vectors
