// Prepares the lambdas that host code makes for the device, so that a kernel's lowered form can
// inline them. C++ has no name for their types or for their captures.
#pragma once

#include "Emit/DeviceCode.h"
#include "Emit/Views.h"

namespace cu2cpp {

/// Fills in `context.openLambdas` and `context.markedLambdas`, and makes the edits behind them.
/// A lambda that can stay a call is left alone.
void prepareHostLambdas(const ViewPair &views, bool hasTwoSides, Rewrite &hostEdits,
                        DeviceContext &context);

} // namespace cu2cpp
