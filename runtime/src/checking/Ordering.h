// The order that barriers, warp syncs and fences give the accesses of one grid.
#pragma once

#include "checking/Region.h"
#include "execution/Warp.h"

#include <unordered_map>
#include <vector>

namespace cu2cpp::runtime::checker {

enum class Scope { Block, Device };

/// Times on the grid's clock, before which a fence covers accesses.
struct FenceCover {
  uint32_t ownTime = 0, warpTime = 0, blockTime = 0;
};

struct ThreadOrder {
  /// For each lane of the warp, the time before which its accesses precede this thread's.
  std::array<uint32_t, kWarpSize> laneTimes = {};
  uint32_t lastWarpSync = 0;
  uint64_t horizon = 0;                  ///< The thread has seen the releases up to this one.
  std::array<FenceCover, 2> fences = {}; ///< By scope.
};

/// May be used again for a later block of the grid: what it holds then is too old to matter.
struct BlockOrder {
  ActorId id = 0;
  uint32_t lastBarrier = 0, lastWarpSync = 0;
  uint64_t barrierStamp = 0; ///< Of `id` and `lastBarrier`.
  uint64_t horizon = 0, highestThreadHorizon = 0;
  std::array<bool, 2> hasFence = {};          ///< Since the last barrier, by scope.
  std::array<uint32_t, 2> fencedBarrier = {}; ///< The latest barrier that followed a fence.
  uint32_t releasedInBlock = 0; ///< The latest time that a release of block scope alone covers.
  bool threadsNeedClearing = false;
  std::vector<ThreadOrder> threads;
};

/// A fence followed by an atomic or volatile write is a release. Releases are numbered, and a
/// thread that reads a word comes after all releases up to the last one made through that word.
/// That is more order than there is, so it can hide a race but cannot invent one.
class Ordering {
public:
  uint32_t now() const { return now_; }
  /// Parts what comes next from all that came before.
  uint32_t tick() { return ++now_; }

  void startBlock(BlockOrder &block, ActorId id, unsigned threads) const;
  void barrier(BlockOrder &block);
  /// Every block calls this as it arrives. What came before precedes all once they go on.
  void gridBarrier(bool isLastBlock);
  void warpSync(BlockOrder &block, unsigned firstThread, Lanes lanes);
  void fence(BlockOrder &block, unsigned thread, Scope scope);
  void release(BlockOrder &block, unsigned thread, uintptr_t address);
  void acquire(BlockOrder &block, unsigned thread, uintptr_t address);

  bool hasFences() const { return hasFences_; }

  /// Whether a record of this grid precedes what the thread does now.
  bool precedes(const Record &record, const BlockOrder &block, unsigned thread) const {
    return (record.actor == block.id && precedesInBlock(record, block, thread)) ||
           precedesGridBarrier(record) ||
           (releaseCount_ != 0 && wasReleased(record, block, thread));
  }
  /// The same for a record of the thread's own block, leaving fences aside.
  [[gnu::always_inline]] static bool precedesInBlock(const Record &record, const BlockOrder &block,
                                                     unsigned thread) {
    return record.time < block.lastBarrier ||
           (record.thread == thread && record.time != Record::kPending) ||
           (record.time < block.lastWarpSync && record.thread / kWarpSize == thread / kWarpSize &&
            record.time < block.threads[thread].laneTimes[record.thread % kWarpSize]);
  }
  /// Whether an atomic or volatile record of the word at `address` is part of a release that the
  /// thread has acquired, as the tickets are that the last block of a grid has counted.
  bool wasAcquired(Record record, uintptr_t address, const BlockOrder &block,
                   unsigned thread) const;
  bool precedesGridBarrier(const Record &record) const { return record.time < lastGridBarrier_; }

private:
  struct Release {
    uint32_t time; ///< Covers accesses before this.
    uint64_t number;
  };

  bool wasReleased(const Record &record, const BlockOrder &block, unsigned thread) const;

  uint32_t now_ = 1, lastGridBarrier_ = 0;
  bool hasFences_ = false;
  uint64_t releaseCount_ = 0;
  /// By block, by thread, warp or whole block, and by scope; in the order of time.
  std::unordered_map<uint64_t, std::vector<Release>> releases_;
  std::unordered_map<uintptr_t, uint64_t> lastReleaseAt_;
};

} // namespace cu2cpp::runtime::checker
