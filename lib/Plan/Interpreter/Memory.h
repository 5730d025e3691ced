// The interpreter's memory: regions of bytes, with bounds, and a simple detector of races.
#pragma once

#include "Plan/Expr.h"

namespace cu2cpp::plan::interpreter {

/// Thrown when a run cannot go on: the kernel has a fault, a race, or something that is not
/// modelled.
struct Stop {
  std::string reason;
};

/// A region's number, a slot in it and an offset, packed so that arithmetic works on the whole.
using Address = uint64_t;
Address addressOf(size_t region, size_t slot = 0);
inline size_t regionOf(Address address) { return address >> 44; }
inline int64_t offsetOf(Address address) { return int64_t(uint32_t(address)) + INT32_MIN; }

/// Reads and writes a scalar, as Arithmetic.h holds it.
uint64_t decode(const uint8_t *bytes, TypeKind kind, size_t size, bool isSigned);
void encode(uint8_t *bytes, uint64_t value, TypeKind kind, size_t size);

/// Finds accesses of two threads that no barrier or warp operation orders. It remembers only a few
/// accesses of each byte, so it may miss some.
class RaceDetector {
public:
  enum Kind : uint8_t { Read, Write, Commuting };

  void startBlock();
  void barrier() { lastBarrier_ = ++time_; }
  void warpSync(unsigned thread) { lastWarpSync_[thread / 32] = ++time_; }
  /// `operation` tells commuting accesses of different kinds apart.
  void access(Address address, size_t size, unsigned thread, Kind kind, uint8_t operation = 0);

private:
  struct Event {
    uint32_t time = 0;
    uint16_t thread = 0;
    uint8_t operation = 0;
  };
  struct Shadow {
    Event write, read, otherRead;
  };

  bool precedes(const Event &event, unsigned thread) const;

  std::vector<std::vector<Shadow>> regions_;
  uint32_t time_ = 1, blockStart_ = 0, lastBarrier_ = 0, lastWarpSync_[32] = {};
};

class Memory {
public:
  /// Makes a region of `slots` objects, unless it exists.
  void reserve(size_t region, size_t bytes, size_t slots, uint8_t filler);
  bool has(size_t region) const { return region < regions_.size() && regions_[region].slotBytes; }
  std::vector<uint8_t> &bytesOf(size_t region) { return regions_[region].bytes; }

  bool holds(Address address, size_t size) const;
  /// Stops the run unless it is in bounds.
  uint8_t *at(Address address, size_t size);

  /// The first of the regions below `end` in which they differ.
  std::optional<size_t> firstDifference(const Memory &other, size_t end) const;

private:
  struct Region {
    std::vector<uint8_t> bytes;
    size_t slotBytes = 0;
  };
  std::vector<Region> regions_;
};

} // namespace cu2cpp::plan::interpreter
