// The table of allocations, and the accounts of how much memory is in use.
#include "memory/Allocations.h"

#include "device/Context.h"
#include "device/Device.h"
#include "errors/Errors.h"
#include "memory/Bytes.h"
#include "memory/Heap.h"
#include "memory/Listing.h"
#include "observer/Observer.h"
#include "system/Immortal.h"

#include <cu2cpp/abi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

std::atomic<size_t> largestLive = 0;
/// How many allocations have ended. A span that was looked up stays right until this changes.
std::atomic<uint64_t> removals = 0;

bool isOnHeap(MemoryKind kind) {
  return kind != MemoryKind::Registered && kind != MemoryKind::Symbol &&
         kind != MemoryKind::ManagedSymbol && kind != MemoryKind::SymbolWindow &&
         kind != MemoryKind::Mapped;
}

/// A large pinned buffer starts on a page, as on a GPU, so that direct I/O can use it.
size_t alignmentFor(size_t bytes, MemoryKind kind) {
  constexpr size_t kPage = 4096, kMostOnSharedPages = size_t(1) << 20;
  return kind == MemoryKind::Pinned && bytes > kMostOnSharedPages ? kPage : Heap::kAlignment;
}

struct Table {
  using Entries = std::map<const void *, Allocation>;

  /// Pinned memory is the host's, so it has an account of its own, with the same limit.
  size_t &account(MemoryKind kind) {
    return kind == MemoryKind::Pinned ? pinnedBytes : deviceBytes;
  }

  void add(const Allocation &allocation) {
    entries.emplace(allocation.start, allocation);
    sizes.insert(allocation.bytes);
    largestLive = *sizes.rbegin();
  }

  Entries::iterator find(const void *pointer) {
    auto entry = entries.upper_bound(pointer);
    if (entry == entries.begin())
      return entries.end();
    --entry;
    return pointer < entry->second.start + entry->second.bytes ? entry : entries.end();
  }

  Entries::iterator remove(Entries::iterator entry) {
    const Allocation &allocation = entry->second;
    if (observer)
      unreported.push_back(allocation.start);
    // Memory that is older than the observer is still the heap's.
    if (isOnHeap(allocation.kind) && (!observer || heap.maps(allocation.start)))
      heap.release(allocation.start, allocation.bytes);
    if (isOnHeap(allocation.kind))
      account(allocation.kind) -= allocation.bytes;
    sizes.erase(sizes.find(allocation.bytes));
    largestLive = sizes.empty() ? 0 : *sizes.rbegin();
    ++removals;
    return entries.erase(entry);
  }

  /// A running grid holds the checker's lock and may want ours, so the checker is called without.
  void reportRemovals(std::unique_lock<std::mutex> &lock) {
    const std::vector<const void *> starts = std::exchange(unreported, {});
    lock.unlock();
    for (const void *start : starts)
      observer->released(start);
  }

  std::mutex mutex;
  std::vector<const void *> unreported;
  Entries entries;
  std::multiset<size_t> sizes;
  Heap heap{deviceMemoryBytes() / 4};
  size_t deviceBytes = 0, pinnedBytes = 0;
};

/// The spans that a thread has looked up lately. Launches ask about the same few again and again.
struct RecentSpans {
  uint64_t removalsSeen;
  unsigned next;
  std::array<Span, 8> spans;
};
thread_local RecentSpans recentSpans;

/// Ends what a program could have freed or unregistered in the context.
void releaseAllocations(Owner owner) {
  const int context = owner.context;
  auto &table = immortal<Table>();
  std::unique_lock lock(table.mutex);
  for (auto entry = table.entries.begin(); entry != table.entries.end();) {
    // A pool's memory survives a reset, as CUDA documents.
    const MemoryKind kind = entry->second.kind;
    const bool ends = kind == MemoryKind::Device || kind == MemoryKind::Managed ||
                      kind == MemoryKind::Pinned || kind == MemoryKind::Registered;
    entry = ends && entry->second.owner.context == context ? table.remove(entry) : std::next(entry);
  }
  table.reportRemovals(lock);
}

const ContextCleanup kCleanup(releaseAllocations);

} // namespace

cudaMemoryType Allocation::type() const {
  if (kind == MemoryKind::Pinned || kind == MemoryKind::Registered)
    return cudaMemoryTypeHost;
  if (kind == MemoryKind::Managed || kind == MemoryKind::ManagedSymbol)
    return cudaMemoryTypeManaged;
  return cudaMemoryTypeDevice;
}

const char *Allocation::description() const {
  if (kind == MemoryKind::Symbol || kind == MemoryKind::ManagedSymbol ||
      kind == MemoryKind::SymbolWindow)
    return "a device variable";
  if (type() == cudaMemoryTypeHost)
    return kind == MemoryKind::Pinned ? "pinned host memory" : "registered host memory";
  return kind == MemoryKind::Managed ? "managed memory" : "device memory";
}

cudaError_t allocate(void **pointer, size_t bytes, MemoryKind kind, unsigned flags, Owner owner) {
  if (!pointer)
    return refuse(cudaErrorInvalidValue,
                  "its first argument is null, but must be the address of a pointer, as in &p");
  *pointer = nullptr;
  if (bytes == 0)
    return cudaSuccess;

  auto &table = immortal<Table>();
  Heap::Block block;
  {
    std::unique_lock lock(table.mutex);
    const size_t room = deviceMemoryBytes() - table.account(kind);
    if (bytes <= room) {
      table.account(kind) += bytes;
      if (observer) {
        lock.unlock(); // As in reportRemovals().
        block.start = observer->allocate(bytes, kind, owner);
        lock.lock();
      } else {
        block = table.heap.allocate(bytes, alignmentFor(bytes, kind));
      }
      table.account(kind) -= block.start ? 0 : bytes;
    }
    if (!block.start)
      return refuse(cudaErrorMemoryAllocation, "it asks for %zu bytes, and %zu are free", bytes,
                    room);
    table.add({block.start, bytes, kind, owner, flags});
  }
  // A GPU's driver hands out zeros, and programs rely on it. Its pools do not.
  if (kind != MemoryKind::Pooled)
    clearBytes(block.start, block.usedBefore);
  *pointer = block.start;
  return cudaSuccess;
}

bool adopt(const Allocation &allocation) {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto next = table.entries.lower_bound(allocation.start);
  const bool reachesNext =
      next != table.entries.end() && next->second.start < allocation.start + allocation.bytes;
  if (reachesNext || table.find(allocation.start) != table.entries.end())
    return false;
  table.add(allocation);
  return true;
}

bool release(const void *start) {
  auto &table = immortal<Table>();
  std::unique_lock lock(table.mutex);
  const auto entry = table.entries.find(start);
  if (entry == table.entries.end())
    return false;
  table.remove(entry);
  table.reportRemovals(lock);
  return true;
}

std::optional<Allocation> findAllocation(const void *pointer) {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto entry = table.find(pointer);
  return entry == table.entries.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<Allocation> listAllocations() {
  std::vector<Allocation> all;
  if (largestLive == 0) // Making the table would read the settings before the program can set them.
    return all;
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  all.reserve(table.entries.size());
  for (const auto &[start, allocation] : table.entries)
    all.push_back(allocation);
  return all;
}

bool isNearAllocations(const void *pointer) {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  return table.heap.maps(pointer);
}

size_t freeDeviceBytes() {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  return deviceMemoryBytes() - table.deviceBytes;
}

bool takeDeviceBytes(size_t bytes) {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  if (bytes > deviceMemoryBytes() - table.deviceBytes)
    return false;
  table.deviceBytes += bytes;
  return true;
}

void returnDeviceBytes(size_t bytes) {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.deviceBytes -= bytes;
}

void trimSpareMemory() {
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.heap.trim(0);
}

} // namespace cu2cpp::runtime

size_t cu2cpp::v1::largestAllocation() {
  return std::max(runtime::largestLive.load(), runtime::largestHeapLimit());
}

cu2cpp::Span cu2cpp::v1::allocationAround(const volatile void *address) {
  runtime::RecentSpans &recent = runtime::recentSpans;
  if (const uint64_t now = runtime::removals; now != recent.removalsSeen)
    recent = {now, 0, {}};
  const auto number = reinterpret_cast<uintptr_t>(address);
  for (const Span &span : recent.spans)
    if (number >= span.begin && number < span.end)
      return span;
  const auto found = runtime::findAllocation(const_cast<const void *>(address));
  if (!found)
    return {0, 0};
  const auto begin = reinterpret_cast<uintptr_t>(found->start);
  return recent.spans[recent.next++ % recent.spans.size()] = {begin, begin + found->bytes};
}
