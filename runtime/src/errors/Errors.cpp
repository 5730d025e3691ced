// Keeps the last and the sticky error, and names every status.
#include "errors/Errors.h"

#include "system/ThreadOwned.h"

#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <utility>

namespace cu2cpp::runtime {
namespace {

constexpr const char *kUnknownError = "unrecognized error code";

std::atomic<cudaError_t> sticky = cudaSuccess;
thread_local cudaError_t lastError = cudaSuccess;
thread_local cudaError_t explainedStatus = cudaSuccess;
thread_local bool callReported = false;

struct Reason {
  std::array<char, 400> text;
};

} // namespace

cudaError_t report(cudaError_t status) {
  if (status != cudaSuccess && status != cudaErrorNotReady)
    lastError = status;
  return status;
}

cudaError_t peekAtLastError() { return lastError; }

cudaError_t exchangeLastError(cudaError_t status) { return std::exchange(lastError, status); }

void setStickyError(cudaError_t status) {
  cudaError_t none = cudaSuccess;
  sticky.compare_exchange_strong(none, status);
}

cudaError_t stickyError() { return sticky.load(std::memory_order_acquire); }

void clearStickyError() { sticky = cudaSuccess; }

cudaError_t refuse(cudaError_t status, const char *format, ...) {
  auto &text = threadOwned<Reason>().text;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  return explainedStatus = status;
}

std::string reasonFor(cudaError_t status) {
  return status == explainedStatus ? threadOwned<Reason>().text.data() : "";
}

void noteCallReported() { callReported = true; }

bool isCallReported() { return callReported; }

void forgetReason() {
  explainedStatus = cudaSuccess;
  callReported = false;
}

cudaError_t unsupported(std::string_view feature) {
  std::fprintf(stderr, "cu2cpp: error: %.*s is not supported by cu2cpp [unsupported]\n",
               static_cast<int>(feature.size()), feature.data());
  return cudaErrorNotSupported;
}

} // namespace cu2cpp::runtime

using cu2cpp::runtime::kUnknownError;

const char *cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define CU2CPP_ERROR(name, value, text)                                                            \
  case name:                                                                                       \
    return #name;
#include <cu2cpp/api/errors.def>
#undef CU2CPP_ERROR
  }
  return kUnknownError;
}

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define CU2CPP_ERROR(name, value, text)                                                            \
  case name:                                                                                       \
    return text;
#include <cu2cpp/api/errors.def>
#undef CU2CPP_ERROR
  }
  return kUnknownError;
}
