// The driver API is a second spelling of the runtime API. This is how its calls reach the first.
#pragma once

#include "errors/Errors.h"

#include <cuda.h>

namespace cu2cpp::runtime {

/// Runs a call of the runtime API without changing its last error. The two APIs give the same
/// numbers to the failures that they share.
template <class Function, class... Arguments>
CUresult viaRuntime(Function function, Arguments... arguments) {
  const cudaError_t last = cudaPeekAtLastError();
  const cudaError_t status = function(arguments...);
  exchangeLastError(last);
  return static_cast<CUresult>(status);
}

} // namespace cu2cpp::runtime
