// What the machine and the environment give the runtime: cores, memory and a number of devices.
#pragma once

#include <cstddef>

namespace cu2cpp::runtime {

/// How many threads may run device work at once: CU2CPP_THREADS, or else this process's share of
/// the cores that it may use.
int workerCount();

/// CU2CPP_DEVICES, or 1. All devices share the workers and the host's memory.
int physicalDeviceCount();
constexpr int kMaxDevices = 16;

/// The memory that the devices share: CU2CPP_MEMORY, or else most of what the process may use.
size_t deviceMemoryBytes();

/// Whether CUDA_LAUNCH_BLOCKING asks that every call wait for its work.
bool launchesBlock();

} // namespace cu2cpp::runtime
