// Prints a plan as C++ for cu2cpp/lowered.h.
#pragma once

#include "Lowering/Plan.h"

namespace cu2cpp::plan {

/// The declarations of a finished plan, the last of which is `cu2cpp_lowered`. `parameters` is the
/// kernel's list.
std::string printForm(const Plan &plan, const std::string &parameters);

/// The statements alone, at any stage, for people who work on the passes.
std::string printStatements(const Plan &plan);

/// What the type of a __shared__ variable is called in the output.
std::string sharedTypeName(const std::string &name);

} // namespace cu2cpp::plan
