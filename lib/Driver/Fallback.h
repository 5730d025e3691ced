// Keeps a fault in a kernel's lowered form from failing the user's build.
#pragma once

#include "Driver/Compilation.h"

namespace cu2cpp::driver {

/// Runs the command that compiles a translated file, as runTool does. If that fails and the file
/// has lowered forms, runs it again without them, and prints a remark if that succeeds.
bool compileWithFallback(const Words &command, const Compilation &compilation, const Path &scratch);

} // namespace cu2cpp::driver
