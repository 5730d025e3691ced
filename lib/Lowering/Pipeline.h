// Runs the passes over a plan.
#pragma once

#include "Lowering/Plan.h"

#include <iosfwd>

namespace cu2cpp::plan {

/// The optimisations that Plan::disabled may name. A kernel is right without any of them.
const std::vector<std::string> &optionalPasses();

/// Makes the plan ready for printForm(), or throws Declined. `trace`, if not null, gets the
/// statements after each pass.
void lower(Plan &plan, std::ostream *trace);

/// How a finished plan runs, in a few words.
std::string describe(const Plan &plan);

} // namespace cu2cpp::plan
