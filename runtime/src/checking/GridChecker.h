// Checks one running grid. Its methods are spread over several files: the life of blocks and their
// cooperation in GridChecker.cpp and WaitChecks.cpp, and memory in DeviceAccess.cpp and
// QuickAccess.
#pragma once

#include "checking/Actors.h"
#include "checking/Ordering.h"
#include "checking/Profile.h"
#include "checking/Shortcuts.h"
#include "checking/World.h"
#include "fibers/Block.h"

#include <optional>

namespace cu2cpp::runtime::checker {

class GridChecker {
public:
  GridChecker(const Grid &grid, const Operation &operation);
  ~GridChecker();
  GridChecker(const GridChecker &) = delete;
  GridChecker &operator=(const GridChecker &) = delete;

  /// The one on this OS thread, if any.
  static inline __attribute__((tls_model("initial-exec"))) __thread GridChecker *active;

  /// Whether an access of the running thread is plainly to its own memory, and needs no check.
  bool isPrivate(uintptr_t address) const {
    return (runningThread->fiber->stack().contains(pointerTo(address)) && localArrayCount_ == 0) ||
           address - builtins_ < builtinBytes_ || address - arguments_ < argumentBytes_;
  }

  Shortcuts &shortcuts() const { return shortcuts_; }
  enum class Outcome { Refused, Entered, EnteredBesideOther };
  /// Does all that access() would, or refuses and leaves it to access().
  template <AccessKind Kind, Shortcut::Form Form>
  Outcome accessQuickly(const Shortcut &shortcut, uintptr_t address);
  /// After a read that was entered beside another. Once two reads of a word are such that any
  /// write would race with one of them, further reads need not be recorded.
  void settleReads(const Shortcut &shortcut, uintptr_t address, SiteId site);
  bool settlesReads() const { return settlesReads_; }

  // What the running thread does.
  void access(uintptr_t address, size_t size, AccessKind kind, Caller caller, SiteId site);
  void fence(Scope scope);
  void misaligned(uintptr_t address, size_t alignment, Caller caller);
  void badIndex(long long index, size_t extent, const char *array, Caller caller);
  void branch(bool taken, Caller caller, SiteId site);
  void pushLocalArray(uintptr_t start, size_t bytes, size_t spareBytes, const char *name);
  void popLocalArray();
  void shuffleUsed();
  /// Counts a defect of the running thread, and adds its context if it needs text.
  Finding &report(Check check, LineId line, LineId otherLine = 0);

  /// Judges the latest store over an unordered one, now that its value is there.
  void settleOverwrite();

  // As in Observer.
  void stalled();
  void blockStarted(const Block &block, uint64_t linearIndex);
  void blockDeadlocked(const Block &block);
  void barrierCalled(const Thread &thread, Caller caller);
  void blockMet(const Block &block, bool forGrid);
  void groupMet(const Block &block);
  void warpCalled(const Thread &thread, WarpRequest request, Caller caller);
  void warpMet(const Warp &warp, Lanes lanes);

private:
  struct LocalArray {
    uintptr_t start;
    size_t bytes, spareBytes;
    const char *name;
  };

  /// A shuffle that read a lane which took no part.
  struct AbsentRead {
    LineId line = 0;
    uint16_t reader = 0, sourceLane = 0;
  };

  struct ThreadState {
    std::vector<LocalArray> localArrays;
    LineId warpLine = 0;
    /// Behind the result of its latest shuffle, and behind any result that it has used.
    AbsentRead received, carried;
    bool receivedReplaces = false; ///< That shuffle fetched a value; it did not add to one.
  };

  /// A thread at a barrier.
  struct Arrival {
    const Thread *thread = nullptr;
    std::vector<uintptr_t> calls; ///< As listCalls() gives them.
  };

  struct BlockState {
    BlockOrder order;
    std::vector<ThreadState> threads;
    std::deque<Region> shared; ///< The dynamic bytes, then the variables.
    Arrival first, astray;     ///< The second is the first thread to come by other calls.
    bool hasAbsentReads = false;
    BlockProfile profile;
  };

  /// A write over an unordered one. It is harmless if it turns out to store the same value.
  struct Overwrite {
    Record access, other;
    Region *region;
    uintptr_t address;
    size_t size;
    std::array<std::byte, 64> before;
  };

  static const void *pointerTo(uintptr_t address) {
    return reinterpret_cast<const void *>(address); // NOLINT(performance-no-int-to-ptr)
  }

  BlockState &stateOf(const Block &block) {
    if (&block != lastBlock_) [[unlikely]] {
      lastBlock_ = &block;
      lastState_ = &blocks_[&block];
    }
    return *lastState_;
  }
  ThreadState &stateOf(const Thread &thread) { return stateOf(*thread.block).threads[thread.rank]; }
  Finding &reportFor(const Thread &thread, Check check, LineId line, LineId otherLine = 0);

  Region *locate(uintptr_t address, size_t size, AccessKind kind, Caller caller, SiteId site);
  void openWindow(Region &region, size_t size, bool writes, SiteId site);
  void openShortcut(const CodePoint &point, Region &region, size_t size);
  /// For when that which makes settleReads() right no longer holds.
  void stopSettlingReads();
  bool isPast(const Record &record, const Shortcut &shortcut, unsigned thread) const;
  template <AccessKind Kind>
  Outcome enterQuickly(const Shortcut &shortcut, size_t index, unsigned bytes, unsigned thread);
  Region &nearestShared(uintptr_t address);
  void checkLocalArrays(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkUnknownMemory(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkRaces(Region &region, uintptr_t address, size_t size, Record access, BlockState &block);
  void onOverlap(const Record &access, const Record &other, Region &region, uintptr_t address,
                 size_t size);
  void reportRace(const Record &access, const Record &other, const Region &region,
                  uintptr_t address, size_t size);
  void reportDivergence(const BlockState &block);
  void reportAbsentRead(LineId storeLine);

  WorldLock lock_;
  uintptr_t builtins_, arguments_;
  size_t builtinBytes_, argumentBytes_;
  size_t localArrayCount_ = 0;
  const Launch &launch_;
  ActorRun run_;
  uint64_t startStamp_;
  Ordering ordering_;
  Shortcuts &shortcuts_;
  bool recordsShared_, recordsGlobal_;
  bool settlesReads_ = false, maySettleReads_ = true;
  uint64_t gridArrivals_ = 0;
  std::map<const Block *, BlockState> blocks_;
  const Block *lastBlock_ = nullptr;
  BlockState *lastState_ = nullptr;
  std::optional<Overwrite> overwrite_;
  /// What each site touched last, and the Regions::stamp of that time.
  std::unordered_map<SiteId, std::pair<Region *, uint64_t>> usualRegions_;
};

/// "read" or "write".
inline const char *verbOf(AccessKind kind) { return kind.writes ? "write" : "read"; }

} // namespace cu2cpp::runtime::checker
