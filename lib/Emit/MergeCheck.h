// Finds code whose meaning changes when the merged view adds the declarations that its side lacks.
#pragma once

#include "Emit/Differences.h"
#include "Frontend/Parse.h"

namespace cu2cpp {

/// Parses the file once more for each side that lacks a declaration, and otherwise does nothing.
/// `differences` must be complete, and have no conflict.
std::optional<Conflict> checkMerge(const ViewPair &views, const Differences &differences,
                                   const ParseOptions &parsing);

} // namespace cu2cpp
