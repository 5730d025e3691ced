// Stream-ordered allocation.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// cudaFree of a pool's or a graph's memory, once the device is idle.
cudaError_t freeStreamOrdered(void *pointer);

/// cudaFree of a pool's memory, which does not wait. Programs free what their kernels still use,
/// and a GPU leaves it mapped, so here it lasts until the work that is queued now has been done.
cudaError_t freeAfterQueuedWork(void *pointer);

} // namespace cu2cpp::runtime
