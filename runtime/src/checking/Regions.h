// All the global memory that the checker knows, and the arena that allocations come from.
#pragma once

#include "checking/Region.h"

#include <atomic>
#include <deque>
#include <map>

namespace cu2cpp::runtime::checker {

/// Whether the process has any memory there.
bool isMapped(uintptr_t address);

/// All of the arena can be read and written, so a stray access harms nothing and the program goes
/// on. Allocations lie far apart, and a freed one is not reused for a long time.
class Regions {
public:
  Regions();

  /// Changes whenever a pointer to a region may have become invalid.
  static inline uint64_t stamp = 1;

  // These two need no lock.
  static bool isInArena(uintptr_t address) { return address - arenaStart < arenaBytes; }
  /// False only if no region that the host could misuse lies at the address.
  static bool mayHold(uintptr_t address) {
    return isInArena(address) || markOf(address).load(std::memory_order_relaxed);
  }

  /// Null if the arena is full.
  Region *allocate(size_t bytes, Region::Kind kind);
  /// Enters memory that lies outside the arena.
  Region &adopt(uintptr_t start, size_t bytes, Region::Kind kind);
  void release(uintptr_t start, LineId line);

  /// The region that the address lies in, freed or not.
  Region *find(uintptr_t address);
  Region *nearest(uintptr_t address);

  const std::map<uintptr_t, Region> &all() const { return regions_; }

private:
  static constexpr size_t kMarkBytes = 64;
  static std::atomic<bool> &markOf(uintptr_t address) {
    return marks[address / kMarkBytes % marks.size()];
  }

  static inline uintptr_t arenaStart = 0;
  static inline size_t arenaBytes = 0;
  static inline std::array<std::atomic<bool>, size_t(1) << 24> marks;

  uintptr_t unused_ = 0;
  uint64_t count_ = 0;
  std::map<uintptr_t, Region> regions_;
  std::deque<uintptr_t> quarantine_;
  std::multimap<size_t, uintptr_t> reusable_; ///< A region's start, by the size of its slot.
};

} // namespace cu2cpp::runtime::checker
