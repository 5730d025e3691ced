// The handles of CUDA's libraries that PyTorch lends to extensions: one for each thread and device.
//
// The functions are looked up when first needed. Linking them would load a second BLAS, with its
// threads, into every program.
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/Exceptions.h>
#include <c10/cuda/CUDAStream.h>

#include <dlfcn.h>

#include <array>

namespace at::cuda {
namespace {

template <class Function> Function *findFunction(const std::string &library, const char *name) {
  // This library's run path leads to it, and an extension that links it has the same file.
  void *loaded = dlopen(("libcu2cpp_" + library + ".so").c_str(), RTLD_NOW);
  TORCH_CHECK(loaded, "cu2cpp was built without lib", library, ": ", dlerror());
  return reinterpret_cast<Function *>(dlsym(loaded, name));
}

template <class Handle>
Handle currentHandle(const char *library, const char *creates, const char *setsStream) {
  static auto *const create = findFunction<int(Handle *)>(library, creates);
  static auto *const setStream = findFunction<int(Handle, cudaStream_t)>(library, setsStream);
  thread_local std::array<Handle, C10_COMPILE_TIME_MAX_GPUS> handles{};
  Handle &handle = handles[c10::cuda::current_device()];
  TORCH_CHECK(handle || create(&handle) == 0, creates, " failed");
  TORCH_CHECK(setStream(handle, c10::cuda::getCurrentCUDAStream()) == 0, setsStream, " failed");
  return handle;
}

} // namespace

cublasHandle_t getCurrentCUDABlasHandle(bool) {
  return currentHandle<cublasHandle_t>("cublas", "cublasCreate_v2", "cublasSetStream_v2");
}

cublasLtHandle_t getCurrentCUDABlasLtHandle() {
  return reinterpret_cast<cublasLtHandle_t>(getCurrentCUDABlasHandle());
}

cusparseHandle_t getCurrentCUDASparseHandle() {
  return currentHandle<cusparseHandle_t>("cusparse", "cusparseCreate", "cusparseSetStream");
}

cusolverDnHandle_t getCurrentCUDASolverDnHandle() {
  return currentHandle<cusolverDnHandle_t>("cusolver", "cusolverDnCreate", "cusolverDnSetStream");
}

// For the messages of TORCH_CUDABLAS_CHECK.
const char *blas::_cublasGetErrorEnum(cublasStatus_t status) {
  return findFunction<const char *(cublasStatus_t)>("cublas", "cublasGetStatusName")(status);
}

} // namespace at::cuda
