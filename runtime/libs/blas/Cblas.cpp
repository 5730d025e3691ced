// Threads and statuses for the libraries that stand on OpenBLAS.
#include "blas/Cblas.h"
#include "common/Work.h"

#include <mutex>

namespace cu2cpp::blas {
namespace {

struct Status {
  cublasStatus_t code;
  const char *name, *text;
};

const Status &describe(cublasStatus_t code) {
#define STATUS(name, text)                                                                         \
  Status { name, #name, text }
  static constexpr std::array kStatuses = {
      STATUS(CUBLAS_STATUS_SUCCESS, "success"),
      STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized"),
      STATUS(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed"),
      STATUS(CUBLAS_STATUS_INVALID_VALUE, "an argument has an invalid value"),
      STATUS(CUBLAS_STATUS_ARCH_MISMATCH, "the device lacks a feature that the call needs"),
      STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to device memory failed"),
      STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the work could not be run on the device"),
      STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed"),
      STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "the requested functionality is not supported"),
      STATUS(CUBLAS_STATUS_LICENSE_ERROR, "the license check failed")};
#undef STATUS
  static constexpr Status kUnknown = {{}, "<unknown>", "<unknown>"};
  for (const Status &status : kStatuses)
    if (status.code == code)
      return status;
  return kUnknown;
}

} // namespace

void limitThreads() {
  static std::once_flag once;
  // Any thread that this starts inherits the floating-point environment.
  std::call_once(once, [] { compute([] { openblas_set_num_threads(workerThreads()); }); });
}

void forBatches(int batches, double operations, const std::function<void(int)> &work) {
  constexpr double kLargestOnOneThread = 262144; // OpenBLAS's threshold for gemm.
  const bool large = operations > kLargestOnOneThread;
  const auto grain = large ? size_t(batches) : size_t(kLargestOnOneThread / 8 / (operations + 64));
  forRanges(batches, grain, [&](size_t begin, size_t end) {
    for (size_t batch = begin; batch < end; ++batch)
      work(int(batch));
  });
}

const char *statusName(cublasStatus_t status) { return describe(status).name; }
const char *statusText(cublasStatus_t status) { return describe(status).text; }

} // namespace cu2cpp::blas
