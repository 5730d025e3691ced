// The table of plans, for the entry points in other files.
#pragma once

#include <cufft.h>

namespace cu2cpp::fft {

/// Succeeds if cufftCreate gave this handle, whether or not its plan has been made.
cufftResult checkHandle(cufftHandle handle);

} // namespace cu2cpp::fft
