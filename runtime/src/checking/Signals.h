// Follows what the atomic and volatile accesses of one grid are for: flags that threads wait on,
// locks, and tickets. That tells a signal from the data that it guards, and so shows a missing
// fence where `volatile` alone would make each access legal.
#pragma once

#include "checking/Ordering.h"

#include <map>
#include <unordered_set>

namespace cu2cpp::runtime::checker {

/// An atomic or volatile read.
struct Sighting {
  uintptr_t address = 0;
  uint32_t time = 0;
};

struct Sightings {
  Sighting latest;
  Sighting awaited; ///< The latest in a waiting loop, or of a grid's last ticket.
};

/// One spell in which a thread holds a lock.
struct Tenure {
  ActorId block = 0; ///< 0 for none.
  uint32_t thread = 0, since = 0;
  bool isTaken = false; ///< The atomic that takes the lock has been made.
  /// By scope, the time from which the holder's accesses follow a fence.
  std::array<uint32_t, 2> fencedAt = {UINT32_MAX, UINT32_MAX};

  void fence(Scope scope, uint32_t time) {
    for (size_t covered = 0; covered <= size_t(scope); ++covered)
      fencedAt[covered] = std::min(fencedAt[covered], time);
  }
};

struct ThreadSignals {
  unsigned pollDepth = 0;
  bool hasReleased = false;
  Sightings sightings;
  uintptr_t lock = 0; ///< The latest that it has taken, while it holds that.
  Tenure previousTenure;
};

struct BlockSignals {
  bool isLast = false;
  Sightings sightings;
  std::vector<ThreadSignals> threads; ///< Empty until one is needed.
};

/// The thread that makes an access.
struct Accessor {
  const BlockOrder &order;
  BlockSignals &signals;
  unsigned thread;

  ThreadSignals &own() const {
    signals.threads.resize(order.threads.size());
    return signals.threads[thread];
  }
};

class Signals {
public:
  Signals(Ordering &ordering, bool mayWait, uint64_t blockCount)
      : ordering_(ordering), mayWait_(mayWait), blockCount_(blockCount) {}

  /// Comes before each atomic or volatile access that takes no shortcut. Returns its manner.
  Manner noteStrongAccess(Accessor by, uintptr_t address, size_t size, AccessKind kind,
                          bool isShared);
  /// Comes before each access that takes no shortcut.
  void noteAccess(Accessor by, uintptr_t address, AccessKind kind) {
    if (!tenures_.empty()) [[unlikely]]
      noteAccessUnderLock(by, address, kind);
  }
  /// The thread's next atomic is about to take the lock.
  void noteLocking(Accessor by, uintptr_t address);
  void noteFence(Accessor by, Scope scope);

  /// Whether two atomic or volatile accesses, which nothing orders, are a defect.
  bool areInRace(const Record &access, const Record &other, Accessor by, uintptr_t address,
                 bool isShared) const;
  /// Whether both are volatile accesses to what a kernel with waiting loops uses as data.
  bool areVolatileData(const Record &access, const Record &other, uintptr_t address) const;

  /// Whether the record was made under the lock that the thread holds, and one of the two holders
  /// took it with no fence. Had they come in the other order, that one would have been too early.
  bool lacksAcquireFence(const Record &record, Accessor by) const {
    return !tenures_.empty() && isUnderUnfencedLock(record, by);
  }
  /// Whether a signal that the thread has seen came after the record, so that a fence between the
  /// two would have ordered it.
  bool lacksReleaseFence(const Record &record, Accessor by, Sighting Sightings::*which) const;
  /// Whether the thread has waited for a signal from the record's block, which another thread of
  /// that block gave with no barrier after the record.
  bool lacksBarrierBeforeSignal(const Record &record, Accessor by) const;

private:
  /// A thread's or a block's latest atomic or volatile write to one address.
  struct Signal {
    uint32_t time, follows; ///< It follows the accesses before the second.
  };
  using SignalKey = std::tuple<uintptr_t, ActorId, unsigned>;
  static constexpr unsigned kWholeBlock = ~0U;

  /// Null unless the thread holds a lock.
  Tenure *tenureOf(Accessor by);
  void noteAccessUnderLock(Accessor by, uintptr_t address, AccessKind kind);
  bool isUnderUnfencedLock(const Record &record, Accessor by) const;
  bool isSignalled(const Record &record, Sighting sighting) const;
  bool takesLastTicket(Accessor by, uintptr_t address, size_t size) const;

  Ordering &ordering_;
  bool mayWait_;
  uint64_t blockCount_;
  std::unordered_set<uintptr_t> polled_;
  std::map<SignalKey, Signal> signals_;
  std::unordered_map<uintptr_t, Tenure> tenures_; ///< The latest of each lock.
};

} // namespace cu2cpp::runtime::checker
