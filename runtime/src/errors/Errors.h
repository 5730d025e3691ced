// The last error of each host thread, and the sticky error that a failed kernel leaves.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

namespace cu2cpp::runtime {

/// Makes a failure the calling thread's last error, and returns it. cudaSuccess and
/// cudaErrorNotReady pass through and change nothing.
cudaError_t report(cudaError_t status);

cudaError_t peekAtLastError();

/// Replaces the calling thread's last error, and returns the one before.
cudaError_t exchangeLastError(cudaError_t status);

/// Records that device work failed. The first failure stays until cudaDeviceReset: queued work is
/// dropped and every call that needs the device returns it. Safe in a signal handler.
void setStickyError(cudaError_t status);
cudaError_t stickyError();
void clearStickyError();

/// Says on stderr that cu2cpp lacks `feature`, and returns cudaErrorNotSupported.
cudaError_t unsupported(std::string_view feature);

/// Returns `status`, and keeps the reason for it in case the program never reads it. The reason is
/// a clause that gives the value and the limit, formatted as by printf.
[[gnu::cold, gnu::format(printf, 2, 3)]] cudaError_t refuse(cudaError_t status, const char *format,
                                                            ...);
/// The reason that the thread's latest call gave for this status, or an empty one.
std::string reasonFor(cudaError_t status);
/// The checker has reported what is wrong with the thread's latest call, and once is enough.
void noteCallReported();
bool isCallReported();
void forgetReason();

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
