// Device code may call the API too. Its work goes to the grid that it belongs to and not to a
// stream, and this is all that the API's calls need to know of that grid.
#pragma once

#include "queues/Scheduler.h"

#include <cu2cpp/abi.h>

namespace cu2cpp::runtime {

class DeviceCaller {
public:
  TaskOrigin origin() const { return origin_; }
  Owner owner() const { return origin_.owner; }

  /// The task runs after the grid, or during waitForChildren().
  virtual cudaError_t enqueueChild(TaskPtr task, cudaStream_t stream) = 0;
  /// cudaDeviceSynchronize, which device code could call before CUDA 12.
  virtual cudaError_t waitForChildren() = 0;

protected:
  ~DeviceCaller() = default;

private:
  TaskOrigin origin_ = runningOrigin();
};

/// The grid whose blocks this OS thread is running, if any. cu2cpp/sides.h tests it by name.
extern CU2CPP_API __attribute__((tls_model("initial-exec"))) __thread DeviceCaller *runningGrid;

} // namespace cu2cpp::runtime
