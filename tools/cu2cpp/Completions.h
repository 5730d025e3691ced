// The scripts with which shells complete a command's options, and their values.
#pragma once

#include "Manual.h"

namespace cu2cpp {

std::string bashCompletion(const Manual &manual);
std::string zshCompletion(const Manual &manual);
std::string fishCompletion(const Manual &manual);

} // namespace cu2cpp
