// A load that all lanes agree on is one instruction ahead of their loop. Under a mask it might
// fault, so a compiler repeats it for each lane, behind a branch.
#pragma once

#include "Lowering/Plan.h"

namespace cu2cpp::plan {

/// Whether a thread that runs `arm` may come to such a load outside any loop.
bool loadsUniformly(const Body &arm);

/// Puts variables in the place of those that `stmt` is sure to make, and returns their
/// declarations.
Body extractUniformLoads(Stmt &stmt, Plan &plan);

} // namespace cu2cpp::plan
