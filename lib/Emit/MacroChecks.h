// Device code is translated for one value of each macro, while host code still follows the flags
// that the output is built with. These checks stop a build in which the two would disagree.
#pragma once

#include "Emit/Views.h"

#include <string>
#include <vector>

namespace cu2cpp {

/// Lines for the start of the output. `flags` are those of the translation, as in ParseOptions.
std::string macroChecks(View device, const std::vector<std::string> &flags);

} // namespace cu2cpp
