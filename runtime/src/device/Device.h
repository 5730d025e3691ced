// The devices that the runtime shows: how many, what they report, and their settings.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// How many threads may run device work at once: CU2CPP_THREADS, or else this process's share of
/// the cores that it may use.
int workerCount();

/// CU2CPP_DEVICES, or 1. All devices share the workers and the host's memory.
int physicalDeviceCount();
constexpr int kMaxDevices = 16;
cudaUUID_t uuidOf(int physical);

/// How many of them CUDA_VISIBLE_DEVICES shows. The API numbers those from 0.
int deviceCount();
int physicalDevice(int device);
cudaError_t checkAnyDevice();
cudaError_t checkDevice(int device);

/// The memory that the devices share: CU2CPP_MEMORY, or else most of what the process may use.
size_t deviceMemoryBytes();

/// Whether CUDA_LAUNCH_BLOCKING asks that every call wait for its work.
bool launchesBlock();

/// That of currentOwner().
int currentDevice();

/// What every device reports, and launches must obey. Only the UUID and the PCI address differ.
const cudaDeviceProp &deviceProperties();

/// That of currentOwner()'s context. `limit` must be an enumerator.
size_t currentLimit(cudaLimit limit);

/// No context's heap has ever been allowed more.
size_t largestHeapLimit();

/// Gives the limits and the cache preference their first values.
void resetContextSettings(int context);

void resetPeerAccess(int device);

} // namespace cu2cpp::runtime
