// Checks the invariants of a plan. docs/lowering.md lists them.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

/// Thrown for a fault of ours: a pass has left a plan that breaks an invariant.
struct Invalid {
  Site site;
  std::string pass, problem;
};

void verify(Plan &plan, const char *pass);

} // namespace cu2cpp::plan
