// Lets a library such as cuBLAS or Thrust run its own code in stream order.
#pragma once

#include "../cuda_runtime_api.h"

namespace cu2cpp {
inline namespace v1 {

/// Queues `run(data)` as if it were a kernel. Under capture it becomes a node and runs at each
/// launch of the graph. `release(data)` is called once when it can run no more, also if this call
/// fails. `run` may use threads, but must not throw or wait for a stream.
CU2CPP_API cudaError_t enqueueWork(cudaStream_t stream, void (*run)(void *data),
                                   void (*release)(void *data), void *data);

/// Queues a copy of `work`, which is called with no arguments.
template <class Work> cudaError_t enqueueWork(cudaStream_t stream, Work work) {
  return enqueueWork(
      stream, [](void *data) { (*static_cast<Work *>(data))(); },
      [](void *data) { delete static_cast<Work *>(data); }, new Work(static_cast<Work &&>(work)));
}

/// How many threads such work should use.
CU2CPP_API int workerThreads();

} // namespace v1
} // namespace cu2cpp
