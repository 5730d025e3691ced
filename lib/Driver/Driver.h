// cu2cc, the stand-in for nvcc.
#pragma once

#include "Driver/Words.h"

namespace cu2cpp::driver {

/// Does what the arguments ask and returns the exit status: 0, 1 if the input has errors, or 2 for
/// wrong usage. After --run it does not return: the process becomes the program.
int run(const Words &arguments);

} // namespace cu2cpp::driver
