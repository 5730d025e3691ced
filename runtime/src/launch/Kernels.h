// The program's kernels, by the address of their host functions, and what each may use.
#pragma once

#include <cu2cpp/abi.h>
#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// Fails as a GPU does if `function` is not a kernel.
cudaError_t findKernel(const void *function, const Kernel *&kernel);

unsigned maxThreadsPerBlock(const Kernel &kernel);
size_t maxDynamicSharedBytes(const void *function, const Kernel &kernel);

/// A bit for each of the kernel's first 64 parameters that points to data.
uint64_t pointerParameters(const void *function);

/// Whether the program has asked how many of the kernel's blocks fit on a multiprocessor.
bool wasOccupancyAsked(const void *function);

/// How many such blocks one multiprocessor of the device that we report holds at once.
unsigned blocksPerMultiprocessor(const void *function, const Kernel &kernel, unsigned threads,
                                 size_t sharedBytes);

} // namespace cu2cpp::runtime
