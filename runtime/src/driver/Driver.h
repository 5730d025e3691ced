// The driver API is a second spelling of the runtime API. This is how its calls reach the first.
#pragma once

#include "device/Entry.h"
#include "errors/Errors.h"

#include <cuda.h>

namespace cu2cpp::runtime {

/// As enterCall(), by the driver's rules: it starts nothing, and binds no context.
CUresult enterDriverCall(unsigned needs);

/// Runs a call of the runtime API, or a body like one's, without changing the last error. The two
/// APIs give the same numbers to the failures that they share.
template <class Function, class... Arguments>
CUresult driverCall(unsigned needs, Function function, Arguments... arguments) {
  if (const CUresult refusal = enterDriverCall(needs))
    return refusal;
  const DriverCallScope scope;
  return static_cast<CUresult>(function(arguments...));
}

/// For a call that acts on the current context, as most do.
template <class Function, class... Arguments>
CUresult viaRuntime(Function function, Arguments... arguments) {
  return driverCall(kUsualNeeds, function, arguments...);
}

/// A stream that the program made knows its context. A default stream means the current one.
inline unsigned needsOf(CUstream stream) {
  const bool isDefault = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
  return isDefault ? kUsualNeeds : kNeedsNoFault;
}

} // namespace cu2cpp::runtime
