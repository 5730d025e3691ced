// The devices that the runtime shows: how many, what they report, and their settings.
#pragma once

#include "queues/Owner.h"
#include "system/Machine.h"

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

cudaUUID_t uuidOf(int physical);

/// How many of them CUDA_VISIBLE_DEVICES shows. The API numbers those from 0.
int deviceCount();
int physicalDevice(int device);
cudaError_t checkAnyDevice();
cudaError_t checkDevice(int device);

/// That of the running kernel in device code, and otherwise the calling thread's current context.
Owner currentOwner();

/// That of currentOwner().
int currentDevice();

/// What every device reports, and launches must obey. Only the UUID and the PCI address differ.
const cudaDeviceProp &deviceProperties();

/// For device code that uses the memory which a limit sizes. Returns the limit of its context,
/// which the program can no longer change.
size_t useLimit(cudaLimit limit);

/// No context's heap has ever been allowed more.
size_t largestHeapLimit();

/// Gives the limits and the cache preference their first values.
void resetContextSettings(int context);

void resetPeerAccess(int device);

} // namespace cu2cpp::runtime
