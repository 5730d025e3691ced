// The devices that the runtime shows: how many, what they report, and their settings.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// How many threads may run device work at once: CU2CPP_THREADS, or else this process's share of
/// the cores that it may use.
int workerCount();

/// CU2CPP_DEVICES, or 1. All devices share the workers and the host's memory.
int deviceCount();
cudaError_t checkDevice(int device);

/// The calling thread's device.
int currentDevice();

/// What every device reports, and launches must obey. Only the UUID and the PCI address differ.
const cudaDeviceProp &deviceProperties();

/// The value of a limit on the calling thread's device. `limit` must be an enumerator.
size_t deviceLimit(cudaLimit limit);

} // namespace cu2cpp::runtime
