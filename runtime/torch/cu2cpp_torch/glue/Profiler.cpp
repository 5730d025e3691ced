// Lets PyTorch's profiler time operators with events, and name them in NVTX ranges.
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ApproximateClock.h>
#include <nvtx3/nvToolsExt.h>
#include <torch/csrc/profiler/stubs/base.h>

namespace torch::profiler::impl {
namespace {

struct EventStubs final : ProfilerStubs {
  EventStubs() { registerCUDAMethods(this); }

  bool enabled() const override { return true; }

  void record(c10::DeviceIndex *device, ProfilerVoidEventStub *event,
              int64_t *hostTime) const override {
    cudaEvent_t made = nullptr;
    C10_CUDA_CHECK(cudaEventCreate(&made));
    event->reset(made, [](cudaEvent_t old) { C10_CUDA_IGNORE_ERROR(cudaEventDestroy(old)); });
    if (device)
      *device = c10::cuda::current_device();
    if (hostTime)
      *hostTime = c10::getTime();
    C10_CUDA_CHECK(cudaEventRecord(made, c10::cuda::getCurrentCUDAStream()));
  }

  /// In microseconds.
  float elapsed(const ProfilerVoidEventStub *start,
                const ProfilerVoidEventStub *end) const override {
    const auto first = static_cast<cudaEvent_t>(start->get());
    const auto second = static_cast<cudaEvent_t>(end->get());
    C10_CUDA_CHECK(cudaEventSynchronize(first));
    C10_CUDA_CHECK(cudaEventSynchronize(second));
    float milliseconds = 0;
    C10_CUDA_CHECK(cudaEventElapsedTime(&milliseconds, first, second));
    return 1000 * milliseconds;
  }

  void mark(const char *name) const override { nvtxMarkA(name); }
  void rangePush(const char *name) const override { nvtxRangePushA(name); }
  void rangePop() const override { nvtxRangePop(); }

  void onEachDevice(std::function<void(int)> visit) const override {
    for (c10::DeviceIndex device = 0; device < c10::cuda::device_count(); ++device) {
      const c10::cuda::CUDAGuard guard(device);
      visit(device);
    }
  }
  void synchronize() const override { c10::cuda::device_synchronize(); }
};

EventStubs eventStubs;

} // namespace
} // namespace torch::profiler::impl
