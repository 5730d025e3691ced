// Memory pools. They all draw on the one heap, which already keeps memory for reuse, so a pool is
// an account and a set of attributes.
#include "memory/Pools.h"

#include "device/Device.h"
#include "memory/Allocations.h"
#include "memory/GraphMemory.h"
#include "memory/Heap.h"
#include "observer/Observer.h"
#include "queues/Capture.h"
#include "streams/StreamCalls.h"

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
  // A GPU's pool grows in steps of this size, and its limit holds a whole number of them.
  constexpr size_t kStep = size_t(32) << 20;
  pool->maxBytes = roundUp(maxBytes, kStep);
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

/// Gives an allocation a place of its own in its stream's order, for the checker.
class AllocationTask : public Task {
  void run() const override {}
};

/// A stream's id under which no allocation looks for memory to take over.
constexpr unsigned long long kNoStream = 0;

/// Call with the state locked.
TaskPtr makePendingFree(void *pointer, unsigned long long stream, size_t bytes) {
  auto &state = immortal<State>();
  const PendingFree pending(stream, bytes, ++state.freesQueued);
  state.pendingFrees.emplace(pending, pointer);
  return std::make_shared<FreeTask>(pending);
}

/// Whether memory from cudaMalloc has already been passed to cudaFreeAsync.
bool isPendingOutsidePools(const void *pointer) {
  const auto &pending = immortal<State>().pendingFrees;
  return std::any_of(pending.begin(), pending.lower_bound({kNoStream + 1, 0, 0}),
                     [&](const auto &entry) { return entry.second == pointer; });
}

cudaError_t makeStreamOrderedFree(void *pointer, const Stream &stream, TaskPtr &task) {
  const auto allocation = findAllocation(pointer);
  if (allocation && allocation->type() == cudaMemoryTypeManaged)
    return refuse(cudaErrorNotSupported, "managed memory can be freed only by cudaFree");
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (const size_t bytes = state.endLoan(pointer))
    task = makePendingFree(pointer, stream.id, bytes);
  else if (allocation && allocation->kind == MemoryKind::Device && allocation->start == pointer &&
           !isPendingOutsidePools(pointer))
    task = makePendingFree(pointer, kNoStream, 0);
  if (observer && task)
    observer->releaseQueued(pointer);
  else if (observer)
    observer->releaseRefused(pointer, "cudaFreeAsync");
  return task ? cudaSuccess
              : refuse(cudaErrorInvalidValue, "%p is not the start of live device memory", pointer);
}

/// As streamCall(), for an allocation or a free. A stream of the program's knows its context.
template <class Body> cudaError_t orderedCall(cudaStream_t handle, Body &&body) {
  return apiCall(handle ? kUsualNeeds & ~kNeedsContext : kUsualNeeds, [&] {
    StreamPtr stream;
    CU2CPP_TRY(findStream(handle, stream));
    if (!isCapturing(*stream)) {
      CU2CPP_TRY(refuseWhileCapturing(*stream));
      CU2CPP_TRY(refuseUnsafeDuringCapture());
    }
    return body(stream);
  });
}

PoolPtr currentPool(int device) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  return pools().find(state.current[device]);
}

cudaError_t lend(void **pointer, size_t bytes, const PoolPtr &pool, const Stream &stream) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (pool->maxBytes != 0 && bytes > pool->maxBytes - pool->used)
    return refuse(cudaErrorMemoryAllocation, "it asks for %zu bytes, and the pool has %zu left",
                  bytes, size_t(pool->maxBytes - pool->used));
  // Stream order makes it safe to hand out at once what this stream is about to free. The checker
  // needs each allocation to be new.
  const auto reusable = state.pendingFrees.lower_bound({stream.id, bytes, 0});
  if (!observer && reusable != state.pendingFrees.end() &&
      reusable->first <= PendingFree(stream.id, bytes, UINT64_MAX))
    *pointer = state.pendingFrees.extract(reusable).mapped();
  else
    CU2CPP_TRY(allocate(pointer, bytes, MemoryKind::Pooled, 0, {pool->device, pool->device}));
  state.loans.emplace(*pointer, State::Loan{pool, bytes});
  pool->used += bytes;
  pool->usedHigh = std::max(pool->usedHigh, pool->used);
  pool->reserved = std::max(pool->reserved, pool->used);
  pool->reservedHigh = std::max(pool->reservedHigh, pool->reserved);
  return cudaSuccess;
}

/// Runs the body of an API call with the pool's state locked, and reports its status.
template <class Body> cudaError_t poolCall(cudaMemPool_t handle, Body &&body) {
  return apiCall(kNeedsHostThread | kNeedsNoCapture, [&] {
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

cudaError_t allocateInStream(void **pointer, size_t bytes, const PoolPtr &pool, Stream &stream) {
  CU2CPP_TRY(pool ? answer(pointer, nullptr) : cudaErrorInvalidValue);
  if (bytes == 0)
    return cudaSuccess;
  if (isCapturing(stream)) {
    cudaMemAllocNodeParams parameters{};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location = {cudaMemLocationTypeDevice, pool->device};
    parameters.bytesize = bytes;
    TaskPtr task;
    CU2CPP_TRY(makeAllocationTask(parameters, task));
    *pointer = parameters.dptr;
    return enqueue(stream, std::move(task));
  }
  if (lend(pointer, bytes, pool, stream) != cudaSuccess) {
    CU2CPP_TRY(synchronize(endOf(stream.queue))); // Its queued frees may make room.
    CU2CPP_TRY(lend(pointer, bytes, pool, stream));
  }
  if (observer && !runsOnDevice()) {
    submit(stream.queue, std::make_shared<AllocationTask>());
    observer->allocationQueued(*pointer);
  }
  return cudaSuccess;
}

} // namespace

cudaError_t freeAfterQueuedWork(void *pointer) {
  const QueuePtr queue = makeQueue({currentOwner()}, nullptr);
  for (int device = 0; device < deviceCount(); ++device)
    for (const Mark &end : endsOfDevice(device))
      submitWait(queue, end);
  if (isReached(endOf(queue)))
    return freeStreamOrdered(pointer);
  auto &state = immortal<State>();
  std::unique_lock lock(state.mutex);
  if (state.endLoan(pointer) == 0)
    return cudaErrorInvalidValue;
  TaskPtr task = makePendingFree(pointer, kNoStream, 0);
  lock.unlock();
  submit(queue, std::move(task));
  return cudaSuccess;
}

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
  return orderedCall(stream, [&](const StreamPtr &found) {
    return allocateInStream(pointer, bytes, pools().find(pool), *found);
  });
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return orderedCall(stream, [&](const StreamPtr &found) {
    return allocateInStream(pointer, bytes, currentPool(found->owner.device), *found);
  });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return orderedCall(stream, [&](const StreamPtr &found) {
    if (!pointer)
      return cudaSuccess;
    const auto allocation = findAllocation(pointer);
    TaskPtr task;
    if (isCapturing(*found) || (allocation && allocation->kind == MemoryKind::Graph)) {
      CU2CPP_TRY(makeFreeTask(pointer, task));
      if (!isCapturing(*found))
        CU2CPP_TRY(endGraphAllocation(pointer));
    } else {
      CU2CPP_TRY(makeStreamOrderedFree(pointer, *found, task));
    }
    return enqueue(*found, std::move(task));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return apiCall(kNeedsHostThread | kNeedsNoCapture, [&] {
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
      if (entry.location.id == found.device && entry.flags != cudaMemAccessFlagsProtReadWrite)
        return refuse(cudaErrorInvalidDevice, "a pool's own device always has full access");
      found.access[entry.location.id] = entry.flags;
      if (observer && entry.flags != cudaMemAccessFlagsProtNone)
        observer->accessGranted(entry.location.id, found.device);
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
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    return answer(pool, immortal<State>().defaults[device]);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    return answer(pool, pools().handleOf(currentPool(device).get()));
  });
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
