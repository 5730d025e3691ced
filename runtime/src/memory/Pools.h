// Stream-ordered allocation.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// cudaFree of a pool's or a graph's memory, once the device is idle.
cudaError_t freeStreamOrdered(void *pointer);

} // namespace cu2cpp::runtime
