// Runs the passes over a plan.
#pragma once

#include "Plan/Plan.h"

#include <functional>

namespace cu2cpp::plan {

/// The optimisations that Plan::disabled may name. A kernel is right without any of them.
std::vector<std::string> optionalPasses();

/// Is shown the plan as it was lifted, under the name "lift", and then after each pass.
using PassObserver = std::function<void(const char *pass, const Plan &)>;

/// Makes the plan ready for printForm(). Throws Declined, or Invalid if a pass has a fault.
void lower(Plan &plan, const PassObserver &observe);

/// Whether a sound launch could fail one of a finished plan's tests, and so needs a general form.
/// `shapesAreKnown` says that Plan::shapes lists every block size that it is launched with.
bool mayRefuseLaunches(const Plan &plan, bool shapesAreKnown);

/// How a finished plan runs, in a few words.
std::string describe(const Plan &plan);

} // namespace cu2cpp::plan
