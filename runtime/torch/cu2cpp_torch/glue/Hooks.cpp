// Tells PyTorch's core that there is a CUDA backend. It asks once, while it is imported.
#include "Allocators.h"

#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/cuda/impl/CUDAGuardImpl.h>

namespace at {
namespace {

cudaPointerAttributes attributesOf(const void *data) {
  cudaPointerAttributes attributes{};
  C10_CUDA_IGNORE_ERROR(cudaPointerGetAttributes(&attributes, data));
  return attributes;
}

struct CUDAHooks final : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs) {}

  void init() const override { c10::cuda::device_count_ensure_non_zero(); }
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return hasCUDA(); }
  bool hasCUDA() const override { return deviceCount() > 0; }
  bool hasCUDART() const override { return true; }
  long versionCUDART() const override { return CUDART_VERSION; }
  std::string showConfig() const override { return "  - CUDA on the CPU, by cu2cpp\n"; }
  /// PyTorch asks even though there is no cuDNN.
  double batchnormMinEpsilonCuDNN() const override { return 0; }
  // The CPU's FFTs keep no plans.
  int64_t cuFFTGetPlanCacheSize(DeviceIndex) const override { return 0; }
  int64_t cuFFTGetPlanCacheMaxSize(DeviceIndex) const override { return 0; }
  void cuFFTSetPlanCacheMaxSize(DeviceIndex, int64_t) const override {}
  void cuFFTClearPlanCache(DeviceIndex) const override {}

  DeviceIndex deviceCount() const override { return c10::cuda::device_count(); }
  int getNumGPUs() const override { return deviceCount(); }
  DeviceIndex current_device() const override { return c10::cuda::current_device(); }
  DeviceIndex getCurrentDevice() const override { return current_device(); }
  bool hasPrimaryContext(DeviceIndex device) const override {
    return c10::cuda::hasPrimaryContext(device);
  }
  void deviceSynchronize(DeviceIndex device) const override {
    const c10::DeviceGuard guard(Device(kCUDA, device));
    c10::cuda::device_synchronize();
  }

  const Generator &getDefaultGenerator(DeviceIndex device) const override {
    return cuda::detail::getDefaultCUDAGenerator(device);
  }
  Generator getNewGenerator(DeviceIndex device) const override {
    return cuda::detail::createCUDAGenerator(device);
  }

  Allocator *getCUDADeviceAllocator() const override { return cu2cpp::pytorch::deviceAllocator(); }
  Allocator *getPinnedMemoryAllocator() const override {
    return cu2cpp::pytorch::pinnedAllocator();
  }
  bool isPinnedPtr(const void *data) const override {
    return attributesOf(data).type == cudaMemoryTypeHost;
  }
  Device getDeviceFromPtr(void *data) const override {
    const cudaPointerAttributes attributes = attributesOf(data);
    TORCH_CHECK(attributes.type != cudaMemoryTypeUnregistered,
                "The specified pointer resides on host memory and is not registered with any CUDA "
                "device.");
    return {kCUDA, DeviceIndex(attributes.device)};
  }
};

} // namespace

REGISTER_CUDA_HOOKS(CUDAHooks)
C10_REGISTER_GUARD_IMPL(CUDA, c10::cuda::impl::CUDAGuardImpl)

} // namespace at
