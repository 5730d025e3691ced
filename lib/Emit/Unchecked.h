// Marks the calls of CUDA's API whose status host code throws away, so that the runtime can report
// their failures with a line.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

namespace cu2cpp {

/// Returns whether there was any; the text then needs cu2cpp/unchecked.h.
bool markUncheckedCalls(const Inventory &inventory, const SourceLog &log, Rewrite &edits,
                        bool outputIsKept);

} // namespace cu2cpp
