// Whether this process has used CUDA. enterCall(), in errors/Errors.h, is the way in for a call.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// Does nothing after the first time.
void startRuntime();
bool runtimeHasStarted();

/// Whether the process was forked from one in which the runtime had started.
bool isForkedChild();

/// While one lives, calls of the runtime API act for the driver API: they bind no context, and
/// leave the last error as it was.
class DriverCallScope {
public:
  DriverCallScope();
  ~DriverCallScope();
  DriverCallScope(const DriverCallScope &) = delete;
  DriverCallScope &operator=(const DriverCallScope &) = delete;

private:
  bool wasInside_;
  cudaError_t lastError_;
};

} // namespace cu2cpp::runtime
