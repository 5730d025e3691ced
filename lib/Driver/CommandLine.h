// Reads nvcc's command line: words -> Request.
#pragma once

#include "Driver/Request.h"

namespace cu2cpp::driver {

/// `arguments` does not include the program's name. Preprocessor options that are addressed to the
/// host compiler end up with the others, since the translator needs them too. Throws UsageError,
/// or BuildError if an options file cannot be read.
Request parseCommandLine(const Words &arguments);

} // namespace cu2cpp::driver
