// Prints a finished plan as a class for cu2cpp/lowered.h. The passes have made every decision.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

/// The declarations of a kernel's lowered forms, the last of which is `cu2cpp_lowered`. `general`
/// may be null. `parameters` is the kernel's list.
std::string printForms(const Plan &fastest, const Plan *general, const std::string &parameters);

} // namespace cu2cpp::plan
