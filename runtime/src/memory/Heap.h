// The address space behind device, managed and pinned memory.
#pragma once

#include "system/Rounding.h"

#include <cstddef>
#include <map>
#include <set>
#include <utility>

namespace cu2cpp::runtime {

/// Hands out blocks from large mappings, which it keeps, so that reused memory is not faulted in
/// again. Like a GPU's, a block has readable memory on both sides and no bookkeeping beside it: a
/// small overrun neither faults nor damages the heap. Not safe from several threads.
class Heap {
public:
  static constexpr size_t kAlignment = 512;

  struct Block {
    std::byte *start = nullptr; ///< Null if the system has no memory to give.
    size_t usedBefore = 0;      ///< How many of its first bytes may be other than zero.
  };

  /// Up to `spareLimit` bytes of unused mappings are kept.
  explicit Heap(size_t spareLimit) : spareLimit_(spareLimit) {}

  Block allocate(size_t bytes, size_t alignment = kAlignment);

  /// `bytes` is what was asked for.
  void release(std::byte *start, size_t bytes);

  /// Returns unused mappings to the system until at most `bytes` of them are left.
  void trim(size_t bytes);

  /// Whether the address lies in one of the mappings, margins included.
  bool maps(const void *address) const;

private:
  struct Segment {
    std::byte *mapping;
    size_t mappingBytes;
    size_t bytes;         ///< Of the part that is handed out.
    std::byte *untouched; ///< Nothing from here on has been handed out yet.
  };
  using FreeRanges = std::map<std::byte *, size_t>;

  bool addSegment(size_t bytes);
  void addFree(std::byte *start, size_t bytes);
  void removeFree(FreeRanges::iterator range);

  size_t spareLimit_;
  size_t freeBytes_ = 0;
  size_t segmentsMade_ = 0;
  std::map<std::byte *, Segment> segments_; ///< By the start of the part that is handed out.
  FreeRanges free_;
  std::set<std::pair<size_t, std::byte *>> freeBySize_;
};

} // namespace cu2cpp::runtime
