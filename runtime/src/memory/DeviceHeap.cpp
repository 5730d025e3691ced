// Takes blocks from the host's allocator, and holds each context to its limit.
#include "memory/DeviceHeap.h"

#include "device/Context.h"
#include "device/Device.h"
#include "observer/Observer.h"
#include "system/Immortal.h"
#include "system/Rounding.h"

#include <cu2cpp/cooperation.h>
#include <cu2cpp/device_new.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

namespace cu2cpp::runtime {
namespace {

constexpr size_t kHeapAlignment = 16;

struct Accounts {
  struct Block {
    size_t bytes;
    int context;
    /// Then `delete` frees it, perhaps in a library's code, which does not tell us.
    bool isFromNew;
  };
  using Blocks = std::map<void *, Block, std::less<>>;

  /// Counts the end too.
  Blocks::iterator blockAround(const void *address) {
    auto block = blocks.upper_bound(address);
    if (block == blocks.begin())
      return blocks.end();
    --block;
    const bool holds =
        address <= static_cast<const std::byte *>(block->first) + block->second.bytes;
    return holds ? block : blocks.end();
  }

  void forget(Blocks::iterator block) {
    bytesInUse[block->second.context] -= block->second.bytes;
    blocks.erase(block);
  }

  std::mutex mutex;
  Blocks blocks;
  std::map<int, size_t> bytesInUse; ///< For each context that has asked for memory.
};

/// `take(bytes)` supplies the memory, if the limit leaves room for it.
template <class Take> void *allocateBlock(size_t size, bool isFromNew, Take take) {
  const int context = currentOwner().context;
  const size_t limit = useLimit(cudaLimitMallocHeapSize);
  auto &heap = immortal<Accounts>();
  const std::lock_guard lock(heap.mutex);
  size_t &bytesInUse = heap.bytesInUse[context];
  const size_t rounded = roundUp(std::clamp<size_t>(size, 1, limit + 1), kHeapAlignment);
  void *block = bytesInUse + rounded <= limit ? take(rounded) : nullptr;
  if (block == nullptr)
    return nullptr;
  if (const auto stale = heap.blocks.find(block); stale != heap.blocks.end())
    heap.forget(stale);
  heap.blocks.emplace(block, Accounts::Block{rounded, context, isFromNew});
  bytesInUse += rounded;
  return block;
}

void releaseBlock(void *block) {
  if (observer != nullptr)
    observer->released(block);
  else
    std::free(block);
}

/// No kernel of the context may be running.
void emptyDeviceHeap(Owner owner) {
  const int context = owner.context;
  auto &heap = immortal<Accounts>();
  const std::lock_guard lock(heap.mutex);
  std::erase_if(heap.blocks, [&](const auto &entry) {
    if (entry.second.context == context && !entry.second.isFromNew)
      releaseBlock(entry.first);
    return entry.second.context == context;
  });
  heap.bytesInUse.erase(context);
}

const ContextCleanup kCleanup(emptyDeviceHeap);

} // namespace

bool isOnDeviceHeap(const void *address) {
  auto &heap = immortal<Accounts>();
  const std::lock_guard lock(heap.mutex);
  return heap.blockAround(address) != heap.blocks.end();
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void *cu2cpp::device::malloc(size_t size) noexcept {
  return allocateBlock(size, /*isFromNew=*/false, [&](size_t rounded) {
    return observer != nullptr ? observer->allocateOnDeviceHeap(size)
                               : std::aligned_alloc(kHeapAlignment, rounded);
  });
}

void cu2cpp::device::free(void *block) noexcept {
  auto &heap = immortal<Accounts>();
  const std::lock_guard lock(heap.mutex);
  // A GPU too lets the free of any other address pass.
  if (const auto found = heap.blocks.find(block); found != heap.blocks.end()) {
    const bool isFromNew = found->second.isFromNew;
    heap.forget(found);
    isFromNew ? ::operator delete(block) : releaseBlock(block);
  } else if (observer != nullptr && block != nullptr) {
    observer->releaseRefused(block, "free in device code");
  }
}

// The checker takes the place of `delete`, and passes its pointer to device::free.

void *cu2cpp::v1::allocateForNew(size_t size, bool isArray) noexcept {
  const auto take = [&](size_t) {
    return isArray ? ::operator new[](size, std::nothrow) : ::operator new(size, std::nothrow);
  };
  if (!runsOnDevice())
    return take(size);
  return observer != nullptr ? device::malloc(size) : allocateBlock(size, /*isFromNew=*/true, take);
}

void cu2cpp::v1::noteDelete(const volatile void *object) noexcept {
  if (observer != nullptr || !runsOnDevice())
    return;
  auto &heap = immortal<Accounts>();
  const std::lock_guard lock(heap.mutex);
  // The pointer may be to a base class, or lie past the length of an array.
  const auto block = heap.blockAround(const_cast<const void *>(object));
  if (block != heap.blocks.end() && (block->second.isFromNew || block->first == object))
    heap.forget(block);
}
