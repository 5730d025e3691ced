// The old interface of cublas.h, as calls on one handle that the process shares.
#include <cublas.h>

#include <cctype>
#include <string_view>
#include <type_traits>
#include <utility>

namespace {

thread_local cublasStatus lastError = CUBLAS_STATUS_SUCCESS;

/// Made on first use, so that cublasInit is optional.
cublasHandle_t sharedHandle() {
  static const cublasHandle_t handle = [] {
    cublasHandle_t made = nullptr;
    cublasCreate_v2(&made);
    return made;
  }();
  return handle;
}

/// An option as BLAS spells it. An unknown letter gives a value that the routine refuses.
struct Letter {
  char letter;

  operator cublasOperation_t() const { return among<cublasOperation_t>("NTC"); }
  operator cublasFillMode_t() const { return among<cublasFillMode_t>("LU"); }
  operator cublasDiagType_t() const { return among<cublasDiagType_t>("NU"); }
  operator cublasSideMode_t() const { return among<cublasSideMode_t>("LR"); }

  template <class Option> Option among(std::string_view letters) const {
    return Option(letters.find(char(std::toupper(static_cast<unsigned char>(letter)))));
  }
};

template <class Result, class Routine, class... Arguments>
Result callWithHandle(Routine routine, Arguments... arguments) {
  if constexpr (std::is_void_v<Result>) {
    lastError = routine(sharedHandle(), arguments...);
  } else {
    Result result{};
    lastError = routine(sharedHandle(), arguments..., &result);
    return result;
  }
}

} // namespace

cublasStatus cublasInit() {
  return sharedHandle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus cublasShutdown() {
  cudaDeviceSynchronize();
  return cublasSetKernelStream(nullptr);
}

cublasStatus cublasGetError() { return std::exchange(lastError, CUBLAS_STATUS_SUCCESS); }

cublasStatus cublasGetVersion(int *version) { return cublasGetVersion_v2(sharedHandle(), version); }

cublasStatus cublasAlloc(int count, int elementBytes, void **pointer) {
  if (count <= 0 || elementBytes <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, size_t(count) * elementBytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                           : CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasFree(void *pointer) {
  return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(sharedHandle(), stream);
}

#define UNPACK(...) __VA_ARGS__
#define CU2CPP_LEGACY(Result, name, parameters, arguments)                                         \
  Result cublas##name parameters {                                                                 \
    return callWithHandle<Result>(cublas##name##_v2, UNPACK arguments);                            \
  }
#include <cu2cpp/blas/legacy.def>
