// Keeps graph allocations alive while a node or the program can reach them, and counts them.
#include "memory/GraphMemory.h"

#include "device/Device.h"
#include "device/Entry.h"
#include "errors/Errors.h"
#include "memory/Allocations.h"
#include "system/Immortal.h"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace cu2cpp::runtime {
namespace {

struct Buffer;
using BufferPtr = std::shared_ptr<Buffer>;

struct Account {
  uint64_t used = 0, usedHigh = 0, reserved = 0, reservedHigh = 0;
};

struct State {
  std::recursive_mutex mutex; ///< A buffer may end while it is held.
  std::unordered_map<void *, std::weak_ptr<Buffer>> buffers;
  std::unordered_map<void *, BufferPtr> unfreed; ///< Launched, and not freed since.
  std::array<Account, kMaxDevices> accounts;
};

struct Buffer {
  ~Buffer() {
    auto &state = immortal<State>();
    const std::lock_guard lock(state.mutex);
    state.buffers.erase(memory.get());
    if (launched)
      account().used -= parameters.bytesize;
  }

  Account &account() const { return immortal<State>().accounts[parameters.poolProps.location.id]; }

  void countFirstLaunch() {
    if (std::exchange(launched, true))
      return;
    Account &sums = account();
    sums.used += parameters.bytesize;
    sums.usedHigh = std::max(sums.usedHigh, sums.used);
    sums.reserved = std::max(sums.reserved, sums.used);
    sums.reservedHigh = std::max(sums.reservedHigh, sums.reserved);
  }

  cudaMemAllocNodeParams parameters{};
  OwnedMemory memory;
  bool launched = false;
  bool isFreedByItsGraph = false;
};

struct MemoryTask : Task {
  MemoryTask(BufferPtr buffer, bool allocates) : buffer(std::move(buffer)), allocates(allocates) {}

  void run() const override {}

  void describe(cudaGraphNodeParams &node) const override {
    node.type = allocates ? cudaGraphNodeTypeMemAlloc : cudaGraphNodeTypeMemFree;
    if (allocates)
      node.alloc = buffer->parameters;
    else
      node.free = {buffer->memory.get()};
  }

  BufferPtr buffer;
  bool allocates;
};

/// Runs the body of an API call on a device's account, and reports its status.
template <class Body> cudaError_t accountCall(int device, Body &&body) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    auto &state = immortal<State>();
    const std::lock_guard lock(state.mutex);
    return body(state.accounts[device]);
  });
}

} // namespace

cudaError_t makeAllocationTask(cudaMemAllocNodeParams &parameters, TaskPtr &task) {
  const cudaMemPoolProps &pool = parameters.poolProps;
  if (parameters.bytesize == 0 || pool.allocType != cudaMemAllocationTypePinned ||
      pool.location.type != cudaMemLocationTypeDevice ||
      checkDevice(pool.location.id) != cudaSuccess)
    return cudaErrorInvalidValue;
  CU2CPP_TRY(allocate(&parameters.dptr, parameters.bytesize, MemoryKind::Graph, 0,
                      {pool.location.id, pool.location.id}));
  auto buffer = std::make_shared<Buffer>();
  buffer->memory.reset(parameters.dptr);
  buffer->parameters = {pool, nullptr, 0, parameters.bytesize, parameters.dptr};
  task = std::make_shared<MemoryTask>(buffer, true);
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  state.buffers[parameters.dptr] = buffer;
  return cudaSuccess;
}

cudaError_t makeFreeTask(void *pointer, TaskPtr &task) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  const auto found = state.buffers.find(pointer);
  BufferPtr buffer = found == state.buffers.end() ? nullptr : found->second.lock();
  if (!buffer)
    return cudaErrorInvalidValue;
  task = std::make_shared<MemoryTask>(std::move(buffer), false);
  return cudaSuccess;
}

cudaError_t admitMemoryNode(MemoryNodes &graph, const Task *task) {
  const auto *node = dynamic_cast<const MemoryTask *>(task);
  if (node == nullptr)
    return cudaSuccess;
  Buffer &buffer = *node->buffer;
  if (node->allocates) {
    graph.allocated.insert(buffer.memory.get());
    return cudaSuccess;
  }
  if (buffer.isFreedByItsGraph || !graph.freed.insert(buffer.memory.get()).second)
    return refuse(cudaErrorInvalidValue, "a node already frees this allocation");
  buffer.isFreedByItsGraph = graph.allocated.contains(buffer.memory.get());
  return cudaSuccess;
}

cudaError_t launchMemoryNodes(const std::vector<TaskPtr> &tasks, bool autoFree) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  for (const TaskPtr &task : tasks) {
    const auto &node = static_cast<const MemoryTask &>(*task);
    if (node.allocates && !autoFree && state.unfreed.contains(node.buffer->memory.get()))
      return refuse(cudaErrorInvalidValue,
                    "memory that its last launch allocated has not been freed");
    if (!node.allocates && !node.buffer->isFreedByItsGraph &&
        !state.unfreed.contains(node.buffer->memory.get()))
      return refuse(cudaErrorInvalidValue, "it frees memory that is not allocated");
  }
  for (const TaskPtr &task : tasks) {
    const auto &node = static_cast<const MemoryTask &>(*task);
    if (node.allocates) {
      node.buffer->countFirstLaunch();
      state.unfreed[node.buffer->memory.get()] = node.buffer;
    } else {
      state.unfreed.erase(node.buffer->memory.get());
    }
  }
  return cudaSuccess;
}

cudaError_t endGraphAllocation(void *pointer) {
  auto &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  return state.unfreed.extract(pointer) ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return accountCall(device, [](Account &account) {
    account.reserved = account.used;
    trimSpareMemory();
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return accountCall(device, [&](const Account &account) {
    const std::array numbers = {account.used, account.usedHigh, account.reserved,
                                account.reservedHigh};
    return size_t(attribute) < numbers.size()
               ? answer(static_cast<uint64_t *>(value), numbers[attribute])
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return accountCall(device, [&](Account &account) {
    const bool isZero = value && *static_cast<const uint64_t *>(value) == 0;
    if (isZero && attribute == cudaGraphMemAttrUsedMemHigh)
      account.usedHigh = account.used;
    else if (isZero && attribute == cudaGraphMemAttrReservedMemHigh)
      account.reservedHigh = account.reserved;
    else
      return cudaErrorInvalidValue;
    return cudaSuccess;
  });
}
