// Shows a plan at any stage, with its types, levels, effects and choices, for people who work on
// the passes.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

std::string dump(const Plan &plan);

} // namespace cu2cpp::plan
