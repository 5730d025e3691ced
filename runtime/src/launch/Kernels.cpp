// The kernel registry, and the API calls that read and set a kernel's attributes and occupancy.
#include "launch/Kernels.h"

#include "device/Device.h"
#include "device/Entry.h"
#include "errors/Errors.h"
#include "execution/Warp.h"
#include "system/Immortal.h"
#include "system/Rounding.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace cu2cpp::runtime {
namespace {

struct Entry {
  const Kernel *kernel = nullptr;
  std::optional<size_t> maxDynamicSharedBytes;
  int carveout = cudaSharedmemCarveoutDefault;
  uint64_t pointerParameters = 0;
  bool wasOccupancyAsked = false;
};

struct Registry {
  std::mutex mutex;
  std::unordered_map<const void *, Entry> entries;
};

/// Calls `use` on the function's entry, with the registry locked.
template <class Use> auto withEntry(const void *function, Use use) {
  auto &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  return use(registry.entries[function]);
}

/// Reported so that registers never limit occupancy.
constexpr int kRegistersPerThread = 32;
constexpr size_t kSharedGranule = 128;

size_t sharedBytesLeft(size_t limit, size_t used) { return limit - std::min(limit, used); }

/// Runs the body of an API call about one kernel.
template <class Body> cudaError_t kernelCall(const void *function, Body body) {
  return apiCall([&] {
    const Kernel *kernel = nullptr;
    CU2CPP_TRY(findKernel(function, kernel));
    return body(*kernel);
  });
}

cudaError_t setAttribute(Entry &entry, cudaFuncAttribute attribute, int value) {
  switch (attribute) {
  case cudaFuncAttributeMaxDynamicSharedMemorySize:
    if (value < 0 || size_t(value) > sharedBytesLeft(deviceProperties().sharedMemPerBlockOptin,
                                                     entry.kernel->staticSharedBytes))
      return refuse(cudaErrorInvalidValue,
                    "it asks for %d bytes beside %u static ones, and the limit is %zu in all",
                    value, entry.kernel->staticSharedBytes,
                    deviceProperties().sharedMemPerBlockOptin);
    entry.maxDynamicSharedBytes = value;
    return cudaSuccess;
  case cudaFuncAttributePreferredSharedMemoryCarveout:
    if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
      return cudaErrorInvalidValue;
    entry.carveout = value;
    return cudaSuccess;
  default:
    return attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax
               ? unsupported("thread block clusters")
               : cudaErrorInvalidValue;
  }
}

} // namespace

cudaError_t findKernel(const void *function, const Kernel *&kernel) {
  if (function == nullptr)
    return cudaErrorInvalidDeviceFunction;
  kernel = withEntry(function, [](const Entry &entry) { return entry.kernel; });
  return kernel != nullptr ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

unsigned maxThreadsPerBlock(const Kernel &kernel) {
  const auto limit = unsigned(deviceProperties().maxThreadsPerBlock);
  return kernel.maxThreads != 0 ? std::min(kernel.maxThreads, limit) : limit;
}

size_t maxDynamicSharedBytes(const void *function, const Kernel &kernel) {
  return withEntry(function, [](const Entry &entry) { return entry.maxDynamicSharedBytes; })
      .value_or(sharedBytesLeft(deviceProperties().sharedMemPerBlock, kernel.staticSharedBytes));
}

uint64_t pointerParameters(const void *function) {
  return withEntry(function, [](const Entry &entry) { return entry.pointerParameters; });
}

bool wasOccupancyAsked(const void *function) {
  return withEntry(function, [](const Entry &entry) { return entry.wasOccupancyAsked; });
}

unsigned blocksPerMultiprocessor(const void *function, const Kernel &kernel, unsigned threads,
                                 size_t sharedBytes) {
  const cudaDeviceProp &device = deviceProperties();
  if (threads > unsigned(device.maxThreadsPerBlock) ||
      sharedBytes > maxDynamicSharedBytes(function, kernel))
    return 0;
  const size_t blockBytes = roundUp(
      kernel.staticSharedBytes + sharedBytes + device.reservedSharedMemPerBlock, kSharedGranule);
  return unsigned(
      std::min({size_t(device.maxBlocksPerMultiProcessor),
                size_t(device.maxThreadsPerMultiProcessor) / roundUp(threads, kWarpSize),
                device.sharedMemPerMultiprocessor / std::max(blockBytes, size_t(1))}));
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;
using cu2cpp::Kernel;

void cu2cpp::v1::registerKernel(const void *address, const Kernel &kernel) {
  withEntry(address, [&](Entry &entry) { entry.kernel = &kernel; });
}

void cu2cpp::v1::registerPointerParameters(const void *address, uint64_t bits) {
  withEntry(address, [&](Entry &entry) { entry.pointerParameters = bits; });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  return kernelCall(kernel, [&](const Kernel &found) {
    if (attributes == nullptr)
      return cudaErrorInvalidValue;
    const cudaDeviceProp &device = deviceProperties();
    *attributes = {};
    attributes->sharedSizeBytes = found.staticSharedBytes;
    attributes->maxThreadsPerBlock = int(maxThreadsPerBlock(found));
    attributes->numRegs = kRegistersPerThread;
    attributes->ptxVersion = attributes->binaryVersion = device.major * 10 + device.minor;
    attributes->maxDynamicSharedSizeBytes = int(maxDynamicSharedBytes(kernel, found));
    attributes->preferredShmemCarveout =
        withEntry(kernel, [](const Entry &entry) { return entry.carveout; });
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  return kernelCall(kernel, [&](const Kernel &) {
    return withEntry(kernel, [&](Entry &entry) { return setAttribute(entry, attribute, value); });
  });
}

// These two are hints about hardware that a CPU does not have, which a GPU too is free to ignore.

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  return kernelCall(kernel, [&](const Kernel &) {
    return unsigned(config) <= cudaFuncCachePreferEqual ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config) {
  return kernelCall(kernel, [&](const Kernel &) {
    return unsigned(config) <= cudaSharedMemBankSizeEightByte ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  return kernelCall(kernel, [&](const Kernel &found) {
    if (blocks == nullptr || blockSize <= 0 || flags > cudaOccupancyDisableCachingOverride)
      return cudaErrorInvalidValue;
    withEntry(kernel, [](Entry &entry) { entry.wasOccupancyAsked = true; });
    *blocks = int(blocksPerMultiprocessor(kernel, found, unsigned(blockSize), sharedBytes));
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, blockSize,
                                                                sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize) {
  return kernelCall(kernel, [&](const Kernel &found) {
    if (sharedBytes == nullptr || blocks <= 0 || blockSize <= 0 ||
        unsigned(blocks) > blocksPerMultiprocessor(kernel, found, unsigned(blockSize), 0))
      return cudaErrorInvalidValue;
    const size_t share = deviceProperties().sharedMemPerMultiprocessor / unsigned(blocks);
    *sharedBytes = std::min(sharedBytesLeft(share, found.staticSharedBytes),
                            maxDynamicSharedBytes(kernel, found));
    return cudaSuccess;
  });
}
