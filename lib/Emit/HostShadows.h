// In host code, the name of a device variable stands for ordinary host memory of the same size. So
// cudaMemcpy and cudaMemset refuse it as a device pointer. Here the name is the variable itself.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

namespace cu2cpp {

/// Gives such calls that host memory. Returns whether there was any.
/// If `isChecked`, so do kernels and libraries, and the checker reports their accesses to it.
bool passHostShadows(const Inventory &inventory, const SourceLog &log, Rewrite &edits,
                     bool isChecked);

} // namespace cu2cpp
