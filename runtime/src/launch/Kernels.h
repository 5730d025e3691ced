// The program's kernels, by the address of their host functions, and what each may use.
#pragma once

#include <cu2cpp/abi.h>
#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// Fails as a GPU does if `function` is not a kernel.
cudaError_t findKernel(const void *function, const Kernel *&kernel);

unsigned maxThreadsPerBlock(const Kernel &kernel);
size_t maxDynamicSharedBytes(const void *function, const Kernel &kernel);

/// How many such blocks one multiprocessor of the device that we report holds at once.
unsigned blocksPerMultiprocessor(const void *function, const Kernel &kernel, unsigned threads,
                                 size_t sharedBytes);

} // namespace cu2cpp::runtime
