// Hands out the arena, and keeps freed regions in quarantine.
#include "checking/Regions.h"

#include "memory/Heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstring>

namespace cu2cpp::runtime::checker {
namespace {

constexpr size_t kArenaBytes = size_t(1) << 40;
/// Left free at both ends: as far as a 32-bit index of 8-byte elements can stray.
constexpr size_t kMargin = size_t(1) << 35;
constexpr size_t kLargestPage = size_t(64) << 10;
constexpr size_t kQuarantined = 8192;

/// The allocation starts a quarter of the way into its slot.
size_t slotBytesFor(size_t bytes, Region::Kind kind) {
  const size_t smallest = kind == Region::Kind::DeviceHeap ? 256 : 4 * kLargestPage;
  return std::max(std::bit_ceil(4 * bytes), smallest);
}

} // namespace

bool isMapped(uintptr_t address) {
  const auto page = uintptr_t(sysconf(_SC_PAGESIZE));
  return msync(pointerTo(address / page * page), 1, MS_ASYNC) == 0;
}

Regions::Regions() {
  void *arena = mmap(nullptr, kArenaBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED) {
    std::fprintf(stderr,
                 "cu2cpp: error: --sanitize needs 1 TiB of address space, which ulimit -v or "
                 "vm.overcommit_memory denies: %s [out-of-memory]\n",
                 std::strerror(errno));
    std::_Exit(2);
  }
  madvise(arena, kArenaBytes, MADV_NOHUGEPAGE);
  madvise(arena, kArenaBytes, MADV_DONTDUMP);
  arenaStart = reinterpret_cast<uintptr_t>(arena);
  arenaBytes = kArenaBytes;
  unused_ = arenaStart + kMargin;
}

Region *Regions::allocate(size_t bytes, Region::Kind kind) {
  const size_t slotBytes = slotBytesFor(bytes, kind);
  const uintptr_t slot = roundUp(unused_, std::min(slotBytes, kLargestPage));
  const bool isFull = slot + slotBytes > arenaStart + kArenaBytes - kMargin;
  while (quarantine_.size() > (isFull ? 0 : kQuarantined)) {
    const auto oldest = regions_.find(quarantine_.front());
    reusable_.emplace(oldest->second.slotBytes, oldest->first);
    regions_.erase(oldest);
    quarantine_.pop_front();
    ++stamp;
  }

  uintptr_t start = slot + slotBytes / 4;
  if (const auto reused = reusable_.extract(slotBytes))
    start = reused.mapped();
  else if (isFull)
    return nullptr;
  else
    unused_ = slot + slotBytes;

  Region &region = adopt(start, bytes, kind);
  region.slotBytes = slotBytes;
  preferHugePages(pointerTo(start), bytes);
  return &region;
}

Region &Regions::adopt(uintptr_t start, size_t bytes, Region::Kind kind) {
  Region &region = regions_[start] = {};
  region.start = start;
  region.bytes = bytes;
  region.kind = kind;
  region.serial = ++count_;
  if (!isInArena(start) && kind != Region::Kind::Unchecked)
    for (uintptr_t at = start / kMarkBytes * kMarkBytes; at < start + bytes; at += kMarkBytes)
      markOf(at) = true;
  return region;
}

void Regions::release(uintptr_t start, LineId line) {
  const auto entry = regions_.find(start);
  if (entry == regions_.end())
    return;
  ++stamp;
  Region &region = entry->second;
  if (region.slotBytes == 0) {
    regions_.erase(entry);
    return;
  }
  region.isFreed = true;
  region.freedAt = line;
  region.dropShadow();
  if (region.slotBytes >= 4 * kLargestPage)
    madvise(pointerTo(start - region.slotBytes / 4), region.slotBytes, MADV_DONTNEED);
  quarantine_.push_back(start);
}

Region *Regions::find(uintptr_t address) {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin())
    return nullptr;
  Region &before = std::prev(after)->second;
  return before.holds(address, 1) ? &before : nullptr;
}

Region *Regions::nearest(uintptr_t address) {
  const auto after = regions_.upper_bound(address);
  Region *best = after == regions_.begin() ? nullptr : &std::prev(after)->second;
  if (after != regions_.end() &&
      (best == nullptr || after->second.distanceTo(address) < best->distanceTo(address)))
    best = &after->second;
  return best;
}

} // namespace cu2cpp::runtime::checker
