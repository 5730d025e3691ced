// What our Python needs and a CPU build of PyTorch's bindings leaves out.
#include "Allocators.h"

#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <c10/cuda/CUDAGuard.h>
#include <nvtx3/nvToolsExt.h>
#include <torch/library.h>

namespace cu2cpp::pytorch {
namespace {

void resizeStorage(const c10::Storage &storage, int64_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  TORCH_CHECK(bytes >= 0, "Trying to resize storage to ", bytes, " bytes");
  const c10::cuda::CUDAGuard guard(storage.device());
  c10::DataPtr data = deviceAllocator()->allocate(bytes);
  deviceAllocator()->copy_data(data.get(), storage.data(),
                               std::min<size_t>(bytes, storage.nbytes()));
  storage.set_data_ptr(std::move(data));
  storage.set_nbytes(bytes);
}

at::Generator defaultGenerator(int64_t device) {
  return at::cuda::detail::getDefaultCUDAGenerator(c10::DeviceIndex(device));
}

/// The name, the bytes of the UUID, and the numbers under the names that torch.cuda gives them.
std::tuple<std::string, std::vector<int64_t>, c10::Dict<std::string, int64_t>>
deviceProperties(int64_t device) {
  const cudaDeviceProp &all = *at::cuda::getDeviceProperties(c10::DeviceIndex(device));
  c10::Dict<std::string, int64_t> numbers;
  for (const auto &[name, value] : std::initializer_list<std::pair<const char *, size_t>>{
           {"major", all.major},
           {"minor", all.minor},
           {"total_memory", all.totalGlobalMem},
           {"multi_processor_count", all.multiProcessorCount},
           {"max_threads_per_multi_processor", all.maxThreadsPerMultiProcessor},
           {"max_threads_per_block", all.maxThreadsPerBlock},
           {"regs_per_multiprocessor", all.regsPerMultiprocessor},
           {"shared_memory_per_block", all.sharedMemPerBlock},
           {"shared_memory_per_block_optin", all.sharedMemPerBlockOptin},
           {"shared_memory_per_multiprocessor", all.sharedMemPerMultiprocessor},
           {"warp_size", all.warpSize},
           {"L2_cache_size", all.l2CacheSize},
           {"clock_rate", all.clockRate},
           {"memory_clock_rate", all.memoryClockRate},
           {"memory_bus_width", all.memoryBusWidth},
           {"is_integrated", all.integrated},
           {"is_multi_gpu_board", all.isMultiGpuBoard},
           {"pci_bus_id", all.pciBusID},
           {"pci_device_id", all.pciDeviceID},
           {"pci_domain_id", all.pciDomainID}})
    numbers.insert(name, int64_t(value));
  const auto *uuid = reinterpret_cast<const uint8_t *>(all.uuid.bytes);
  return {all.name, std::vector<int64_t>(uuid, uuid + sizeof all.uuid.bytes), numbers};
}

} // namespace

TORCH_LIBRARY(cu2cpp, library) {
  library.def("resize_storage", &resizeStorage);
  library.def("default_generator", &defaultGenerator);
  library.def("device_properties", &deviceProperties);
}

// NVTX is all in its header.
extern "C" {
void cu2cppMark(const char *text) { nvtxMarkA(text); }
int cu2cppPushRange(const char *text) { return nvtxRangePushA(text); }
int cu2cppPopRange() { return nvtxRangePop(); }
uint64_t cu2cppStartRange(const char *text) { return nvtxRangeStartA(text); }
void cu2cppEndRange(uint64_t range) { nvtxRangeEnd(range); }
}

} // namespace cu2cpp::pytorch
