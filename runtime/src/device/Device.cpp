// Choosing a device, its flags, limits and peers, and resetting it.
#include "device/Device.h"

#include "checking/Observer.h"
#include "device/Context.h"
#include "errors/Errors.h"
#include "errors/Handles.h"
#include "launch/DeviceServices.h"
#include "memory/Heap.h"
#include "streams/Stream.h"

#include <cuda_profiler_api.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace cu2cpp::runtime {
namespace {

/// A request is raised to the least value and to a whole number of steps, as a GPU does.
struct LimitRule {
  size_t initial, least = 0, step = 1, most = SIZE_MAX / 2;
};

/// In the order of cudaLimit.
constexpr std::array<LimitRule, 7> kLimitRules = {{{1024, 0, 16, 512 << 10},
                                                   {8650752, 512 << 10},
                                                   {8 << 20, 4 << 20, 64 << 10},
                                                   {2},
                                                   {2048},
                                                   {64, 0, 1, 128},
                                                   {0}}};

struct ContextSettings {
  ContextSettings() { std::ranges::transform(kLimitRules, limits.begin(), &LimitRule::initial); }

  std::array<size_t, kLimitRules.size()> limits{};
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

struct ContextTable {
  std::mutex mutex;
  std::map<int, ContextSettings> byContext;
};

/// Calls `use` on the current context's settings, with the table locked.
template <class Use> auto withContextSettings(Use use) {
  auto &table = immortal<ContextTable>();
  const std::lock_guard lock(table.mutex);
  return use(table.byContext[currentOwner().context]);
}

std::atomic<size_t> largestHeap = kLimitRules[cudaLimitMallocHeapSize].initial;

struct Settings {
  std::atomic<unsigned> peers = 0; ///< A bit for each device to which access is enabled.
  std::atomic<bool> wasReset = false;
};

Settings &settings(int device = currentDevice()) {
  return immortal<std::array<Settings, kMaxDevices>>()[device];
}

cudaError_t checkLimit(cudaLimit limit) {
  return static_cast<size_t>(limit) < kLimitRules.size() ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace

size_t currentLimit(cudaLimit limit) {
  return withContextSettings([&](const ContextSettings &own) { return own.limits[limit]; });
}

size_t largestHeapLimit() { return largestHeap; }

void resetContextSettings(int context) {
  auto &table = immortal<ContextTable>();
  const std::lock_guard lock(table.mutex);
  table.byContext.erase(context);
}

void resetPeerAccess(int device) { settings(device).peers = 0; }

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaGetDeviceCount(int *count) {
  return apiCall(kNeedsDevices, [&] { return answer(count, deviceCount()); });
}

cudaError_t cudaGetDevice(int *device) {
  return apiCall(kNeedsHostThread, [&] { return answer(device, currentDevice()); });
}

cudaError_t cudaSetDevice(int device) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    selectDevice(device);
    return cudaSuccess;
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    return flags != 0 ? primaryContext(device)->setFlags(deviceFlags) : cudaSuccess;
  });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return apiCall(kNeedsDevices, [&] { return wanted ? answer(device, 0) : cudaErrorInvalidValue; });
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  return apiCall(kNeedsHostThread, [&] {
    if (count < 0 || (count > 0 && !devices))
      return cudaErrorInvalidValue;
    for (int i = 0; i < count; ++i)
      CU2CPP_TRY(checkDevice(devices[i]));
    // The list matters only to a thread that has not chosen a device.
    if (count > 0 && !boundContext())
      selectDevice(devices[0]);
    return cudaSuccess;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return apiCall(kNeedsHostThread | kNeedsContext,
                 [&] { return currentContext().setFlags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return apiCall(kNeedsHostThread, [&] {
    // After a reset, a GPU leaves this flag out until the device is used again.
    const bool maps = currentContext().active || !settings().wasReset;
    return answer(flags, currentContext().flags | (maps ? cudaDeviceMapHost : 0));
  });
}

cudaError_t cudaDeviceReset() {
  return apiCall(kNeedsHostThread, [] {
    endContext(*primaryContext(currentDevice()));
    settings().wasReset = true;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return uncapturableCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    const LimitRule &rule = kLimitRules[limit];
    if (value > rule.most)
      return refuse(cudaErrorInvalidValue, "the value is %zu, and the limit is %zu", value,
                    rule.most);
    CU2CPP_TRY(synchronizeDevice(currentDevice()));
    if (isLimitInUse(limit, currentOwner().context))
      return refuse(cudaErrorInvalidValue, "a kernel has already used the memory that this sizes");
    withContextSettings([&](ContextSettings &own) {
      own.limits[limit] = roundUp(std::max(value, rule.least), rule.step);
      largestHeap = std::max(largestHeap.load(), own.limits[cudaLimitMallocHeapSize]);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return apiCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    return answer(value, currentLimit(limit));
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return uncapturableCall([&] {
    if (unsigned(config) > cudaFuncCachePreferEqual)
      return cudaErrorInvalidValue;
    return withContextSettings([&](ContextSettings &own) { return answer(&own.cache, config); });
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return apiCall([&] {
    return withContextSettings(
        [&](const ContextSettings &own) { return answer(config, own.cache); });
  });
}

// As on every GPU since Maxwell, the bank size is fixed and a request for another is accepted.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return report(enterCall(kUsualNeeds));
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return apiCall([&] { return answer(config, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaCtxResetPersistingL2Cache() { return report(enterCall(kUsualNeeds)); }

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    CU2CPP_TRY(checkDevice(peer));
    return answer(canAccess, device != peer);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return apiCall([&] {
    CU2CPP_TRY(peer == currentDevice() ? cudaErrorPeerAccessUnsupported : checkDevice(peer));
    if (flags != 0)
      return cudaErrorInvalidValue;
    if (observer)
      observer->accessGranted(currentDevice(), peer);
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
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(source));
    CU2CPP_TRY(source == destination ? cudaErrorInvalidDevice : checkDevice(destination));
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
      return cudaErrorInvalidValue;
    return answer(value, attribute != cudaDevP2PAttrPerformanceRank);
  });
}

cudaError_t cudaProfilerStart() { return report(enterCall(kNeedsNoFault | kNeedsNoCapture)); }
cudaError_t cudaProfilerStop() { return cudaProfilerStart(); }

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
