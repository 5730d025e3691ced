// The translator's part of --sanitize: what the compiler's hooks for loads and stores cannot see.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Adds checks of array bounds, and marks branches and the uses of shuffles. Call it after the
/// function's other edits.
void addChecks(const FunctionText &function, DeviceContext &context);

/// The lines that turn on the checks that a valid `list` of --sanitize names.
std::string checkingPrelude(const std::string &list);

} // namespace cu2cpp
