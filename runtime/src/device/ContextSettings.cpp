// The limits and the cache preference of each context.
#include "device/Device.h"
#include "device/Entry.h"
#include "queues/Stream.h"
#include "system/Immortal.h"
#include "system/Rounding.h"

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
  std::array<bool, kLimitRules.size()> isInUse{};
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

cudaError_t checkLimit(cudaLimit limit) {
  return static_cast<size_t>(limit) < kLimitRules.size() ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace

size_t useLimit(cudaLimit limit) {
  return withContextSettings([&](ContextSettings &own) {
    own.isInUse[limit] = true;
    return own.limits[limit];
  });
}

size_t largestHeapLimit() { return largestHeap; }

void resetContextSettings(int context) {
  auto &table = immortal<ContextTable>();
  const std::lock_guard lock(table.mutex);
  table.byContext.erase(context);
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return uncapturableCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    const LimitRule &rule = kLimitRules[limit];
    if (value > rule.most)
      return refuse(cudaErrorInvalidValue, "the value is %zu, and the limit is %zu", value,
                    rule.most);
    CU2CPP_TRY(synchronizeDevice(currentDevice()));
    return withContextSettings([&](ContextSettings &own) {
      if (own.isInUse[limit])
        return refuse(cudaErrorInvalidValue,
                      "a kernel has already used the memory that this sizes");
      own.limits[limit] = roundUp(std::max(value, rule.least), rule.step);
      largestHeap = std::max(largestHeap.load(), own.limits[cudaLimitMallocHeapSize]);
      return cudaSuccess;
    });
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return apiCall([&] {
    CU2CPP_TRY(checkLimit(limit));
    return withContextSettings(
        [&](const ContextSettings &own) { return answer(value, own.limits[limit]); });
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
