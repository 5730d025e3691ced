// The standard library's algorithms under --ftz. The translator cannot edit them, but each can be
// given the operators that it applies, and cu2cpp/flushing/operators.h has ones that flush.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Whether templates of libraries compute with floats outside the processor's mode. Math functions
/// alone do not need cu2cpp/standard_flushing.h, which is slow to compile.
bool flushesInTemplates(const Flushing &flushing);

/// Edits the function's calls of algorithms that may compute with floats outside the processor's
/// mode.
void flushInAlgorithms(const FunctionText &function, DeviceContext &context);

} // namespace cu2cpp
