// What the analysis of uniform and affine values knows, for the passes that prepare a plan for it.
#pragma once

#include "Lowering/Plan.h"

#include <functional>

namespace cu2cpp::plan {

struct KnownForms {
  /// Whether a value is `base + tx`, and whether a strip's lanes agree on it.
  std::function<bool(const Expr &)> countsLanes, isUniform;
  std::function<bool(const Variable &)> varies;
};

/// Analyses the plan as it is now. The answers hold for the variables that it has now.
KnownForms findForms(Plan &plan);

} // namespace cu2cpp::plan
