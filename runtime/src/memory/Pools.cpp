// Memory pools. They all draw on the one heap, which already keeps memory for reuse, so a pool is
// an account and a set of attributes.
#include "memory/Pools.h"

#include "checking/Observer.h"
#include "device/Device.h"
#include "graphs/Capture.h"
#include "graphs/GraphMemory.h"
#include "memory/Allocations.h"
#include "streams/Stream.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <tuple>

namespace cu2cpp::runtime {
namespace {

struct Pool {
  int device = 0;
  size_t maxBytes = 0; ///< Zero for no limit.
  std::array<int, 3> reusePolicies = {1, 1, 1};
  uint64_t releaseThreshold = 0, used = 0, usedHigh = 0, reserved = 0, reservedHigh = 0;
  std::array<cudaMemAccessFlags, kMaxDevices> access{};
};
using PoolPtr = std::shared_ptr<Pool>;

auto &pools() { return immortal<HandleTable<cudaMemPool_t, Pool>>(); }

PoolPtr makePool(int device, size_t maxBytes) {
  auto pool = std::make_shared<Pool>();
  pool->device = device;
  pool->maxBytes = maxBytes;
  pool->access[device] = cudaMemAccessFlagsProtReadWrite;
  return pool;
}

/// A free that its stream has not reached yet: the stream's id, the size and a serial number.
using PendingFree = std::tuple<unsigned long long, size_t, uint64_t>;

struct State {
  State() {
    for (int device = 0; device < deviceCount(); ++device)
      current[device] = defaults[device] = pools().add(makePool(device, 0));
  }

  struct Loan {
    PoolPtr pool;
    size_t bytes;
  };

  /// Takes the memory off its pool's account, and returns its size; zero if it is not on loan.
  size_t endLoan(void *pointer) {
    const auto loan = loans.extract(pointer);
    if (!loan)
      return 0;
    Pool &pool = *loan.mapped().pool;
    pool.used -= loan.mapped().bytes;
    pool.reserved = std::max(pool.used, std::min(pool.reserved, pool.releaseThreshold));
    return loan.mapped().bytes;
  }

  std::mutex mutex; ///< Guards the rest, and the pools.
  std::array<cudaMemPool_t, kMaxDevices> defaults{}, current{};
  std::unordered_map<void *, Loan> loans;
  std::map<PendingFree, void *> pendingFrees;
  uint64_t freesQueued = 0;
};

/// Releases the memory, unless a later allocation in the same stream has taken it over.
class FreeTask : public Task {
public:
  explicit FreeTask(PendingFree pending) : pending_(std::move(pending)) {}

  void run() const override {
    auto &state = immortal<State>();
    const std::lock_guard lock(state.mutex);
    if (const auto entry = state.pendingFrees.extract(pending_))
      release(entry.mapped());
  }

  void skip() const override { run(); }

private:
  PendingFree pending_;
};

cudaError_t lend(void **pointer, size_t bytes, const PoolPtr &pool, const Stream &stream) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (pool->maxBytes != 0 && bytes > pool->maxBytes - pool->used)
    return cudaErrorMemoryAllocation;
  // Stream order makes it safe to hand out at once what this stream is about to free.
  const auto reusable = state.pendingFrees.lower_bound({stream.id, bytes, 0});
  if (reusable != state.pendingFrees.end() &&
      reusable->first <= PendingFree(stream.id, bytes, UINT64_MAX))
    *pointer = state.pendingFrees.extract(reusable).mapped();
  else
    CU2CPP_TRY(allocate(pointer, bytes, MemoryKind::Pooled));
  state.loans.emplace(*pointer, State::Loan{pool, bytes});
  pool->used += bytes;
  pool->usedHigh = std::max(pool->usedHigh, pool->used);
  pool->reserved = std::max(pool->reserved, pool->used);
  pool->reservedHigh = std::max(pool->reservedHigh, pool->reserved);
  return cudaSuccess;
}

/// Runs the body of an API call with the pool's state locked, and reports its status.
template <class Body> cudaError_t poolCall(cudaMemPool_t handle, Body &&body) {
  return apiCall([&] {
    const std::lock_guard lock(immortal<State>().mutex);
    const PoolPtr pool = pools().find(handle);
    return pool ? body(*pool) : cudaErrorInvalidValue;
  });
}

int *policyOf(Pool &pool, cudaMemPoolAttr attribute) {
  const size_t index = size_t(attribute) - cudaMemPoolReuseFollowEventDependencies;
  return index < pool.reusePolicies.size() ? &pool.reusePolicies[index] : nullptr;
}

cudaError_t checkDeviceLocation(const cudaMemLocation &location) {
  return location.type == cudaMemLocationTypeDevice ? checkDevice(location.id)
                                                    : cudaErrorInvalidValue;
}

} // namespace

cudaError_t freeStreamOrdered(void *pointer) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (state.endLoan(pointer) != 0)
    return release(pointer) ? cudaSuccess : cudaErrorInvalidValue;
  return endGraphAllocation(pointer);
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const PoolPtr lender = pools().find(pool);
    CU2CPP_TRY(lender ? answer(pointer, nullptr) : cudaErrorInvalidValue);
    if (bytes == 0)
      return cudaSuccess;
    if (isCapturing(*found)) {
      cudaMemAllocNodeParams parameters{};
      parameters.poolProps.allocType = cudaMemAllocationTypePinned;
      parameters.poolProps.location = {cudaMemLocationTypeDevice, lender->device};
      parameters.bytesize = bytes;
      TaskPtr task;
      CU2CPP_TRY(makeAllocationTask(parameters, task));
      *pointer = parameters.dptr;
      return enqueue(*found, std::move(task));
    }
    if (lend(pointer, bytes, lender, *found) == cudaSuccess)
      return cudaSuccess;
    CU2CPP_TRY(synchronize(endOf(found->queue))); // Its queued frees may make room.
    return lend(pointer, bytes, lender, *found);
  });
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &found) {
    cudaMemPool_t pool = nullptr;
    CU2CPP_TRY(cudaDeviceGetMemPool(&pool, found->device));
    return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
  });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &found) {
    if (!pointer)
      return cudaSuccess;
    const auto allocation = findAllocation(pointer);
    TaskPtr task;
    if (isCapturing(*found) || (allocation && allocation->kind == MemoryKind::Graph)) {
      CU2CPP_TRY(makeFreeTask(pointer, task));
      if (!isCapturing(*found))
        CU2CPP_TRY(endGraphAllocation(pointer));
    } else if (allocation && allocation->kind == MemoryKind::Device) {
      return cudaFree(pointer);
    } else {
      auto &state = immortal<State>();
      const std::lock_guard lock(state.mutex);
      const size_t bytes = state.endLoan(pointer);
      if (observer && bytes == 0)
        observer->releaseRefused(pointer, "cudaFreeAsync");
      else if (observer)
        observer->releaseQueued(pointer);
      if (bytes == 0)
        return cudaErrorInvalidValue;
      const PendingFree pending(found->id, bytes, ++state.freesQueued);
      state.pendingFrees.emplace(pending, pointer);
      task = std::make_shared<FreeTask>(pending);
    }
    return enqueue(*found, std::move(task));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return apiCall([&] {
    if (!pool || !properties || properties->allocType != cudaMemAllocationTypePinned)
      return cudaErrorInvalidValue;
    if (properties->handleTypes != cudaMemHandleTypeNone)
      return unsupported("sharing a memory pool between processes");
    if (properties->location.type > cudaMemLocationTypeDevice)
      return unsupported("a pool of host memory");
    CU2CPP_TRY(checkDeviceLocation(properties->location));
    *pool = pools().add(makePool(properties->location.id, properties->maxSize));
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return poolCall(pool, [&](const Pool &found) {
    auto &state = immortal<State>();
    if (pool == state.defaults[found.device])
      return cudaErrorInvalidValue;
    if (pool == state.current[found.device])
      state.current[found.device] = state.defaults[found.device];
    pools().remove(pool);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep) {
  return poolCall(pool, [&](Pool &found) {
    found.reserved = std::max(found.used, std::min<uint64_t>(found.reserved, bytesToKeep));
    trimSpareMemory();
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return poolCall(pool, [&](Pool &found) {
    if (!value)
      return cudaErrorInvalidValue;
    if (int *policy = policyOf(found, attribute)) {
      *policy = *static_cast<const int *>(value);
      return cudaSuccess;
    }
    const uint64_t number = *static_cast<const uint64_t *>(value);
    if (attribute == cudaMemPoolAttrReleaseThreshold)
      found.releaseThreshold = number;
    else if (attribute == cudaMemPoolAttrUsedMemHigh && number == 0)
      found.usedHigh = found.used;
    else if (attribute == cudaMemPoolAttrReservedMemHigh && number == 0)
      found.reservedHigh = found.reserved;
    else
      return cudaErrorInvalidValue;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return poolCall(pool, [&](Pool &found) {
    if (const int *policy = policyOf(found, attribute))
      return answer(static_cast<int *>(value), *policy);
    const std::array numbers = {found.releaseThreshold, found.reserved, found.reservedHigh,
                                found.used, found.usedHigh};
    const size_t index = size_t(attribute) - cudaMemPoolAttrReleaseThreshold;
    return index < numbers.size() ? answer(static_cast<uint64_t *>(value), numbers[index])
                                  : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  return poolCall(pool, [&](Pool &found) {
    if (!list && count != 0)
      return cudaErrorInvalidValue;
    for (const cudaMemAccessDesc &entry : std::span(list, count)) {
      CU2CPP_TRY(checkDeviceLocation(entry.location));
      found.access[entry.location.id] = entry.flags;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return poolCall(pool, [&](const Pool &found) {
    CU2CPP_TRY(location ? checkDeviceLocation(*location) : cudaErrorInvalidValue);
    return answer(flags, found.access[location->id]);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  CU2CPP_TRY(report(checkDevice(device)));
  return report(answer(pool, immortal<State>().defaults[device]));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  CU2CPP_TRY(report(checkDevice(device)));
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  return report(answer(pool, state.current[device]));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return poolCall(pool, [&](const Pool &found) {
    CU2CPP_TRY(checkDevice(device));
    if (found.device != device)
      return cudaErrorInvalidValue;
    immortal<State>().current[device] = pool;
    return cudaSuccess;
  });
}
