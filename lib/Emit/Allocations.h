// `new` and `delete` in device code, which draw on the device's heap.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

void rewriteAllocations(const FunctionText &function, DeviceContext &context);

} // namespace cu2cpp
