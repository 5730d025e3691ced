// The CUDA part of the C interface that extensions for PyTorch's stable ABI call.
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/Logging.h>

#include <ATen/cuda/CUDAContextLight.h>

#include <cstring>

namespace {

/// Returns the interface's status: 0 for success.
template <class Call> int32_t statusOf(const Call &call) {
  try {
    call();
    return 0;
  } catch (const std::exception &error) {
    LOG(ERROR) << error.what();
    return 1;
  }
}

c10::cuda::CUDAStream streamAt(void *stream, int32_t device) {
  return c10::cuda::getStreamFromExternal(static_cast<cudaStream_t>(stream),
                                          c10::DeviceIndex(device));
}

} // namespace

extern "C" {

int32_t aoti_torch_create_cuda_guard(int32_t device, c10::cuda::CUDAGuard **guard) {
  return statusOf([&] { *guard = new c10::cuda::CUDAGuard(c10::DeviceIndex(device)); });
}

int32_t aoti_torch_cuda_guard_set_index(c10::cuda::CUDAGuard *guard, int32_t device) {
  return statusOf([&] { guard->set_index(c10::DeviceIndex(device)); });
}

int32_t aoti_torch_delete_cuda_guard(c10::cuda::CUDAGuard *guard) {
  return statusOf([&] { delete guard; });
}

int32_t aoti_torch_create_cuda_stream_guard(void *stream, int32_t device,
                                            c10::cuda::CUDAStreamGuard **guard) {
  return statusOf([&] { *guard = new c10::cuda::CUDAStreamGuard(streamAt(stream, device)); });
}

int32_t aoti_torch_delete_cuda_stream_guard(c10::cuda::CUDAStreamGuard *guard) {
  return statusOf([&] { delete guard; });
}

int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream) {
  return statusOf(
      [&] { *stream = c10::cuda::getCurrentCUDAStream(c10::DeviceIndex(device)).stream(); });
}

int32_t aoti_torch_cuda_caching_allocator_raw_alloc(uint64_t bytes, void **start) {
  return statusOf([&] { *start = c10::cuda::CUDACachingAllocator::raw_alloc(bytes); });
}

int32_t aoti_torch_cuda_caching_allocator_raw_delete(void *start) {
  return statusOf([&] { c10::cuda::CUDACachingAllocator::raw_delete(start); });
}

int32_t torch_get_current_cuda_blas_handle(void **handle) {
  return statusOf([&] { *handle = at::cuda::getCurrentCUDABlasHandle(); });
}

int32_t torch_set_current_cuda_stream(void *stream, int32_t device) {
  return statusOf([&] { c10::cuda::setCurrentCUDAStream(streamAt(stream, device)); });
}

int32_t torch_get_cuda_stream_from_pool(bool isHighPriority, int32_t device, void **stream) {
  return statusOf([&] {
    *stream = c10::cuda::getStreamFromPool(isHighPriority, c10::DeviceIndex(device)).stream();
  });
}

int32_t torch_cuda_stream_synchronize(void *stream, int32_t device) {
  return statusOf([&] { streamAt(stream, device).synchronize(); });
}

int32_t torch_c10_cuda_check_msg(int32_t status, const char *file, const char *function,
                                 uint32_t line, bool, char **message) {
  *message = nullptr;
  try {
    c10::cuda::c10_cuda_check_implementation(status, file, function, line, false);
    return 0;
  } catch (const c10::Error &error) {
    *message = strdup(error.what_without_backtrace());
    return 1;
  }
}

void torch_c10_cuda_free_error_msg(char *message) { std::free(message); }

} // extern "C"
