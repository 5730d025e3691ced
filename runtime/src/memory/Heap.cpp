// A best-fit allocator over mappings of huge pages.
#include "memory/Heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

namespace cu2cpp::runtime {
namespace {

constexpr size_t kHugePage = size_t(2) << 20;
constexpr size_t kSmallestSegment = size_t(64) << 20;
/// Mapped on each side of a segment, for overruns.
constexpr size_t kMargin = kHugePage;

/// Arrays whose sizes are powers of two would otherwise all fall on the same cache sets.
constexpr size_t kStagger = 4096 + Heap::kAlignment;
constexpr size_t kStaggerSteps = 16;
constexpr size_t kSmallestStaggered = size_t(64) << 10;

/// Always more than `bytes`, so that a pointer to the end of one block is not inside the next.
size_t blockBytes(size_t bytes) {
  return roundUp(bytes + (bytes >= kSmallestStaggered ? kStagger : 1), Heap::kAlignment);
}

} // namespace

Heap::Block Heap::allocate(size_t bytes, size_t alignment) {
  const size_t used = blockBytes(bytes), needed = used + alignment - kAlignment;
  if (freeBySize_.empty() || freeBySize_.rbegin()->first < needed) {
    trim(spareLimit_ - std::min(spareLimit_, needed));
    if (!addSegment(needed)) {
      trim(0);
      if (!addSegment(needed))
        return {};
    }
  }
  const auto [available, first] = *freeBySize_.lower_bound({needed, nullptr});
  removeFree(free_.find(first));
  const size_t skipped = -reinterpret_cast<uintptr_t>(first) % alignment;
  std::byte *start = first + skipped;
  if (skipped != 0)
    addFree(first, skipped);
  if (available > skipped + used)
    addFree(start + used, available - skipped - used);

  Segment &segment = std::prev(segments_.upper_bound(start))->second;
  const size_t usedBefore = std::min<size_t>(bytes, std::max(segment.untouched, start) - start);
  segment.untouched = std::max(segment.untouched, start + used);
  return {start, usedBefore};
}

void Heap::release(std::byte *start, size_t bytes) {
  // Segments never touch, because of their margins, so neighbours are always of the same one.
  std::byte *end = start + blockBytes(bytes);
  if (const auto after = free_.find(end); after != free_.end()) {
    end += after->second;
    removeFree(after);
  }
  if (auto before = free_.lower_bound(start); before != free_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      removeFree(before);
    }
  }
  addFree(start, end - start);
  if (segments_.contains(start))
    trim(spareLimit_);
}

void Heap::trim(size_t bytes) {
  for (auto segment = segments_.begin(); segment != segments_.end() && freeBytes_ > bytes;) {
    const auto range = free_.find(segment->first);
    if (range == free_.end() || range->second != segment->second.bytes) {
      ++segment;
      continue;
    }
    removeFree(range);
    munmap(segment->second.mapping, segment->second.mappingBytes);
    segment = segments_.erase(segment);
  }
}

bool Heap::maps(const void *address) const {
  return std::ranges::any_of(segments_, [&](const auto &entry) {
    const Segment &segment = entry.second;
    return address >= segment.mapping && address < segment.mapping + segment.mappingBytes;
  });
}

bool Heap::addSegment(size_t bytes) {
  bytes = std::max(bytes, kSmallestSegment);
  const size_t offset = segmentsMade_++ % kStaggerSteps * kStagger;
  const size_t usable = roundUp(offset + bytes, kHugePage);
  const size_t mappingBytes = usable + 2 * kMargin + kHugePage;
  void *mapped =
      mmap(nullptr, mappingBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return false;
  auto *mapping = static_cast<std::byte *>(mapped);
  const auto address = reinterpret_cast<uintptr_t>(mapped);
  std::byte *aligned = mapping + (roundUp(address + kMargin, kHugePage) - address);
  madvise(aligned, usable, MADV_HUGEPAGE);

  std::byte *start = aligned + offset;
  segments_.emplace(start, Segment{mapping, mappingBytes, usable - offset, start});
  addFree(start, usable - offset);
  return true;
}

void Heap::addFree(std::byte *start, size_t bytes) {
  free_.emplace(start, bytes);
  freeBySize_.emplace(bytes, start);
  freeBytes_ += bytes;
}

void Heap::removeFree(FreeRanges::iterator range) {
  freeBytes_ -= range->second;
  freeBySize_.erase({range->second, range->first});
  free_.erase(range);
}

} // namespace cu2cpp::runtime
