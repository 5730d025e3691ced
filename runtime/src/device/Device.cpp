// Choosing a device, its flags, limits and peers, and resetting it.
#include "device/Device.h"

#include "errors/Errors.h"
#include "errors/Handles.h"
#include "launch/DeviceServices.h"
#include "memory/Allocations.h"
#include "memory/Array.h"
#include "memory/Symbols.h"
#include "streams/Event.h"
#include "streams/Stream.h"

#include <cuda_profiler_api.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace cu2cpp::runtime {
namespace {

/// In the order of cudaLimit.
constexpr std::array<size_t, 7> kDefaultLimits = {1024, 8650752, 8 << 20, 2, 2048, 64, 0};

/// One set for all devices, as they share their workers and their heap.
struct Limits {
  Limits() { reset(); }
  void reset() { std::copy(kDefaultLimits.begin(), kDefaultLimits.end(), values.begin()); }
  std::array<std::atomic<size_t>, kDefaultLimits.size()> values;
};

struct Settings {
  void reset() {
    flags = 0;
    peers = 0;
    cache = cudaFuncCachePreferNone;
  }

  std::atomic<unsigned> flags;
  std::atomic<unsigned> peers; ///< A bit for each device to which access is enabled.
  std::atomic<cudaFuncCache> cache;
};

thread_local int threadDevice = 0;

Settings &settings(int device = threadDevice) {
  return immortal<std::array<Settings, kMaxDevices>>()[device];
}

cudaError_t checkLimit(cudaLimit limit) {
  return static_cast<size_t>(limit) < kDefaultLimits.size() ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t setFlags(int device, unsigned flags) {
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  if ((flags & ~cudaDeviceMask) != 0 || (schedule & (schedule - 1)) != 0)
    return cudaErrorInvalidValue;
  settings(device).flags = flags;
  return cudaSuccess;
}

} // namespace

cudaError_t checkDevice(int device) {
  return device >= 0 && device < deviceCount() ? cudaSuccess : cudaErrorInvalidDevice;
}

int currentDevice() { return threadDevice; }

size_t deviceLimit(cudaLimit limit) { return immortal<Limits>().values[limit]; }

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaGetDeviceCount(int *count) { return report(answer(count, deviceCount())); }

cudaError_t cudaGetDevice(int *device) { return report(answer(device, currentDevice())); }

cudaError_t cudaSetDevice(int device) {
  CU2CPP_TRY(report(checkDevice(device)));
  threadDevice = device;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  CU2CPP_TRY(report(checkDevice(device)));
  return flags != 0 ? report(setFlags(device, deviceFlags)) : cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return report(wanted ? answer(device, 0) : cudaErrorInvalidValue);
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  if (count < 0 || (count > 0 && !devices))
    return report(cudaErrorInvalidValue);
  for (int i = 0; i < count; ++i)
    CU2CPP_TRY(report(checkDevice(devices[i])));
  return count > 0 ? cudaSetDevice(devices[0]) : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) { return report(setFlags(currentDevice(), flags)); }

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return report(answer(flags, settings().flags | cudaDeviceMapHost));
}

cudaError_t cudaDeviceReset() {
  const int device = currentDevice();
  // A failed kernel stops every device here, so all must be quiet before its error is cleared.
  for (int other = 0; other < deviceCount(); ++other)
    if (other == device || stickyError() != cudaSuccess)
      waitForDevice(other);
  streams().removeOnDevice(device);
  events().removeOnDevice(device);
  arrays().removeOnDevice(device);
  releaseAllocations(device);
  restoreSymbols(device);
  if (deviceCount() == 1) { // Otherwise the other devices are still using these.
    resetDeviceHeap();
    immortal<Limits>().reset();
  }
  settings().reset();
  clearStickyError();
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return apiCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    if (limit == cudaLimitMallocHeapSize && deviceHeapInUse())
      return cudaErrorInvalidValue;
    CU2CPP_TRY(synchronizeDevice(currentDevice()));
    immortal<Limits>().values[limit] = value;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return apiCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    return answer(value, deviceLimit(limit));
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return apiCall([&] {
    settings().cache = config;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return apiCall([&] { return answer(config, settings().cache.load()); });
}

// As on every GPU since Maxwell, the bank size is fixed and a request for another is accepted.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return report(stickyError()); }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return apiCall([&] { return answer(config, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaCtxResetPersistingL2Cache() { return report(stickyError()); }

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  CU2CPP_TRY(report(checkDevice(device)));
  CU2CPP_TRY(report(checkDevice(peer)));
  return report(answer(canAccess, device != peer));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return apiCall([&] {
    CU2CPP_TRY(peer == currentDevice() ? cudaErrorPeerAccessUnsupported : checkDevice(peer));
    if (flags != 0)
      return cudaErrorInvalidValue;
    const unsigned bit = 1U << peer;
    return (settings().peers.fetch_or(bit) & bit) != 0 ? cudaErrorPeerAccessAlreadyEnabled
                                                       : cudaSuccess;
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return apiCall([&] {
    CU2CPP_TRY(checkDevice(peer));
    const unsigned bit = 1U << peer;
    return (settings().peers.fetch_and(~bit) & bit) != 0 ? cudaSuccess
                                                         : cudaErrorPeerAccessNotEnabled;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int source,
                                      int destination) {
  CU2CPP_TRY(report(checkDevice(source)));
  CU2CPP_TRY(report(source == destination ? cudaErrorInvalidDevice : checkDevice(destination)));
  if (attribute < cudaDevP2PAttrPerformanceRank ||
      attribute > cudaDevP2PAttrCudaArrayAccessSupported)
    return report(cudaErrorInvalidValue);
  return report(answer(value, attribute != cudaDevP2PAttrPerformanceRank));
}

cudaError_t cudaProfilerStart() { return report(stickyError()); }
cudaError_t cudaProfilerStop() { return report(stickyError()); }

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config) {
  return cudaDeviceGetCacheConfig(config);
}
