// Finds a home for each variable of a kernel that is cut into loops over threads.
#pragma once

#include "Emit/Cuts.h"

namespace cu2cpp {

/// Also takes out of the loops what all threads must agree on, and numbers the loops. Throws
/// CannotCut if the threads may disagree, or if a variable has no home.
void findHomes(Cut &cut, const FunctionText &kernel, const KernelLocals &locals,
               const SourceLog &log);

} // namespace cu2cpp
