// What the host side of the runtime controls of printf and malloc in device code.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// Whether a kernel has called the function whose memory the limit sizes, which fixes it.
bool isLimitInUse(cudaLimit limit, int context);

/// Empties the heap of a context that ends. No kernel may be running there.
void resetDeviceServices(int context);

/// Shows on stderr what kernels have printed and the host has not yet written. For the handler of
/// Ctrl-C.
void sayPendingDeviceOutput();

} // namespace cu2cpp::runtime
