// The category of the CUDA errors that Thrust throws.
#pragma once

#include <cu2cpp/thrust/policy.h>
#include <thrust/system_error.h>

THRUST_NAMESPACE_BEGIN
namespace system {

inline const error_category &cuda_category() {
  static const struct Category : error_category {
    Category() {}
    const char *name() const override { return "cuda"; }
    std::string message(int code) const override {
      return std::string(cudaGetErrorName(cudaError_t(code))) + ": " +
             cudaGetErrorString(cudaError_t(code));
    }
  } kCategory;
  return kCategory;
}

inline void cuda::detail::check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  cudaGetLastError();
  throw system_error(status, cuda_category(), "Thrust failed");
}

} // namespace system

using system::cuda_category;
THRUST_NAMESPACE_END
