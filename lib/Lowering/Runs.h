// Kernels often take a flat index apart, as in `row = i / width, column = i % width`. Among lanes
// with one quotient, that is uniform and the remainder is `base + tx`, so strips are cut into such
// runs.
#pragma once

#include "Lowering/Plan.h"

#include <functional>

namespace cu2cpp::plan {

/// What the last analysis found.
struct KnownForms {
  std::function<bool(const Expr &)> countsLanes, isUniform;
  std::function<bool(const Variable &)> varies;
};

/// Puts the statements from a division onwards in an If whose value is an Op::Cut, and marks the
/// divisions that it serves. Returns whether it changed anything, and stops at the first change.
bool cutIntoRuns(Body &body, const KnownForms &forms);

} // namespace cu2cpp::plan
