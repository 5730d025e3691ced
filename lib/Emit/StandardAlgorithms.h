// The standard library's algorithms under --ftz. The translator cannot edit them, but each can be
// given the operators that it applies, and cu2cpp/flushing/operators.h has ones that flush.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// The directives that make the libraries' functors and comparisons flush, if their templates
/// compute with floats outside the processor's mode. `program` shows which comparisons it has
/// itself.
std::string directivesForFlushing(const Inventory &program, const DeviceContext &context);

/// Edits the function's calls of algorithms that may compute with floats outside the processor's
/// mode.
void flushInAlgorithms(const FunctionText &function, DeviceContext &context);

} // namespace cu2cpp
