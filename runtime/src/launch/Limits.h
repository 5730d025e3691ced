// Holds a launch to the limits of the device and of its kernel.
#pragma once

#include "execution/Launch.h"

namespace cu2cpp::runtime {

/// The error with which a GPU would refuse this launch, if any.
cudaError_t checkLaunch(const void *function, const Kernel &kernel, const LaunchShape &shape,
                        void **arguments);

} // namespace cu2cpp::runtime
