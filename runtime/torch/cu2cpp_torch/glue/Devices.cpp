// What c10/cuda and ATen/cuda declare about devices and errors.
#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDAFunctions.h>
#include <torch/version.h>

#include <vector>

namespace c10::cuda {

DeviceIndex device_count() noexcept {
  static const int count = [] {
    int found = 0;
    C10_CUDA_IGNORE_ERROR(cudaGetDeviceCount(&found));
    return found;
  }();
  return DeviceIndex(count);
}

DeviceIndex device_count_ensure_non_zero() {
  TORCH_CHECK(device_count() != 0, "No CUDA GPUs are available");
  return device_count();
}

cudaError_t GetDeviceCount(int *count) { return cudaGetDeviceCount(count); }

cudaError_t GetDevice(DeviceIndex *device) {
  int current = 0;
  // PyTorch asks several times in each operator, and most programs have one device.
  const cudaError_t status = device_count() == 1 ? cudaSuccess : cudaGetDevice(&current);
  *device = DeviceIndex(current);
  return status;
}

cudaError_t SetDevice(DeviceIndex device, const bool force) {
  TORCH_CHECK(device >= 0, "device id must be non-negative, but is ", int(device));
  return !force && device == current_device() ? cudaSuccess : cudaSetDevice(device);
}

cudaError_t MaybeSetDevice(DeviceIndex device) { return SetDevice(device); }

DeviceIndex current_device() {
  DeviceIndex device = 0;
  C10_CUDA_CHECK(GetDevice(&device));
  return device;
}

void set_device(DeviceIndex device, const bool force) { C10_CUDA_CHECK(SetDevice(device, force)); }

DeviceIndex ExchangeDevice(DeviceIndex device) {
  const DeviceIndex before = current_device();
  if (device != before)
    set_device(device);
  return before;
}

DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }

void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }

// Its inline callers reach it only in a mode that torch.cuda refuses to set here.
void warn_or_error_on_sync() { TORCH_CHECK(false, "cu2cpp does not support the sync debug mode"); }

bool hasPrimaryContext(DeviceIndex device) { return device >= 0 && device < device_count(); }

#if TORCH_VERSION_MINOR >= 14
// The runtime prints the reason for an error itself, so there is no log to capture.
CUDAErrorLogCapture::CUDAErrorLogCapture() noexcept = default;

void c10_cuda_check_implementation(const int32_t status, const char *file, const char *function,
                                   const uint32_t line, const bool, CUDAErrorLogCapture *) {
#else
void c10_cuda_check_implementation(const int32_t status, const char *file, const char *function,
                                   const uint32_t line, const bool) {
#endif
  if (status == cudaSuccess)
    return;
  C10_CUDA_CLEAR_ERROR();
  const char *advice = status == cudaErrorInitializationError
                           ? ". A process that was forked after CUDA had started cannot use it; "
                             "use the 'spawn' start method."
                           : "";
  throw AcceleratorError({function, file, line}, status,
                         str("CUDA error: ", cudaGetErrorString(cudaError_t(status)), advice));
}

} // namespace c10::cuda

namespace at::cuda {

cudaDeviceProp *getDeviceProperties(c10::DeviceIndex device) {
  static std::vector<cudaDeviceProp> all = [] {
    std::vector<cudaDeviceProp> found(c10::cuda::device_count());
    for (size_t i = 0; i < found.size(); ++i)
      C10_CUDA_CHECK(cudaGetDeviceProperties(&found[i], int(i)));
    return found;
  }();
  if (device == -1)
    device = c10::cuda::current_device();
  TORCH_CHECK(c10::cuda::hasPrimaryContext(device), "there is no CUDA device ", int(device));
  return &all[device];
}

cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(-1); }

int warp_size() { return getCurrentDeviceProperties()->warpSize; }

bool canDeviceAccessPeer(c10::DeviceIndex device, c10::DeviceIndex peer) {
  int can = 0;
  C10_CUDA_CHECK(cudaDeviceCanAccessPeer(&can, device, peer));
  return can != 0;
}

} // namespace at::cuda
