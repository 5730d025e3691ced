// The last error of each host thread, and the sticky error that a failed kernel leaves.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace cu2cpp::runtime {

/// Makes a failure the calling thread's last error, and returns it. cudaSuccess and
/// cudaErrorNotReady pass through and change nothing.
cudaError_t report(cudaError_t status);

/// Replaces the calling thread's last error, and returns the one before.
cudaError_t exchangeLastError(cudaError_t status);

/// Records that device work failed. The first failure stays until cudaDeviceReset: queued work is
/// dropped and every call that needs the device returns it. Safe in a signal handler.
void setStickyError(cudaError_t status);
cudaError_t stickyError();
void clearStickyError();

/// Says on stderr that cu2cpp lacks `feature`, and returns cudaErrorNotSupported.
cudaError_t unsupported(std::string_view feature);

/// Runs the body of an API call that needs a working device, and reports its status.
template <class Body> cudaError_t apiCall(Body &&body) {
  const cudaError_t sticky = stickyError();
  return report(sticky != cudaSuccess ? sticky : body());
}

/// Gives `value` to a caller of the API, whose pointer may be null.
template <class T, class Value> cudaError_t answer(T *out, const Value &value) {
  if (!out)
    return cudaErrorInvalidValue;
  *out = value;
  return cudaSuccess;
}

} // namespace cu2cpp::runtime

/// Returns the status of `call` from the enclosing function if it is a failure.
#define CU2CPP_TRY(call)                                                                           \
  do {                                                                                             \
    if (const cudaError_t failure = (call); failure != cudaSuccess)                                \
      return failure;                                                                              \
  } while (false)
