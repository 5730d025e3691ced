// Checks one running grid. Its methods are spread over several files: the life of blocks and their
// cooperation in GridChecker.cpp, WaitChecks.cpp and Collectives.cpp; memory in DeviceAccess.cpp,
// QuickAccess, Locals.cpp and Spaces.cpp; and the order of accesses in Races.cpp and
// AsyncCopies.cpp.
#pragma once

#include "checking/Actors.h"
#include "checking/Ordering.h"
#include "checking/Profile.h"
#include "checking/Shortcuts.h"
#include "checking/Signals.h"
#include "checking/Speculation.h"
#include "checking/World.h"
#include "execution/Block.h"

#include <cu2cpp/checking_hints.h>

#include <cfenv>
#include <optional>

namespace cu2cpp::runtime {
struct Failure;
} // namespace cu2cpp::runtime

namespace cu2cpp::runtime::checker {

class GridChecker {
public:
  /// For the calling thread's part of the grid, which is all of it unless the run is speculative.
  explicit GridChecker(const Grid &grid);
  ~GridChecker();
  GridChecker(const GridChecker &) = delete;
  GridChecker &operator=(const GridChecker &) = delete;

  /// The one on this OS thread, if any.
  static inline __attribute__((tls_model("initial-exec"))) __thread GridChecker *active;

  static bool isOnOwnStack(uintptr_t address) {
    return runningThread->fiber->stack().contains(pointerTo(address));
  }
  static bool isInOwnShared(uintptr_t address) {
    return runningThread->block->shared().memory().contains(pointerTo(address));
  }

  /// Whether an access of the running thread is plainly to its own memory, and needs no check.
  bool isPrivate(uintptr_t address) const {
    return (isOnOwnStack(address) && localArrayCount_ == 0) ||
           address - builtins_ < builtinBytes_ || address - arguments_ < argumentBytes_;
  }

  Shortcuts &shortcuts() const { return shortcuts_; }
  enum class Outcome { Refused, Entered, EnteredBesideOther };
  /// Does all that access() would, or refuses and leaves it to access().
  template <AccessKind Kind, Shortcut::Form Form, bool IsOneWay>
  Outcome accessQuickly(const Shortcut &shortcut, uintptr_t address);
  /// After a read that was entered beside another. Once two reads of a word are such that any
  /// write would race with one of them, further reads need not be recorded.
  void settleReads(const Shortcut &shortcut, uintptr_t address, SiteId site) noexcept;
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
  void wrappedIndex(long long exact, long long used, Caller caller);
  void unsetLocalUsed(const checking::UnsetRead *read, uintptr_t storedTo, Caller caller);
  void changePollDepth(int change);
  void setDiscardsOldValue(bool discards) { discardsOldValue_ = discards; }
  void locking(uintptr_t address);
  void atomicOnLocal(Caller caller);
  void virtualCall(uintptr_t object, Caller caller);
  /// Does not return if it has.
  void stopIfSpeculationFailed();

  // As in checking_hints.h.
  void asyncCopy(uintptr_t start, size_t bytes, bool isSource, uintptr_t owner, uint64_t phase);
  void hardwareCopy(uintptr_t to, uintptr_t from, size_t bytes, Caller caller);
  void commitCopies();
  void awaitCopies(size_t groupsLeft);
  void awaitOldestCopies();
  void bindCopies(uintptr_t owner, uint64_t phase);
  void completeCopies(uintptr_t owner, uint64_t phase);
  void requireGlobal(uintptr_t address, Caller caller);
  void storageUseStarted(uintptr_t storage, checking::StorageUse::Kind kind, Caller caller);
  void storageUseEnded(Caller caller);
  void storageCopied(Caller caller);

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
  void childQueued(const Task &task);
  void threadFailed(const Failure &failure);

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

  /// The source or the destination of one.
  struct AsyncCopy {
    uintptr_t start;
    size_t bytes;
    bool isSource;
    uint16_t thread;
    uint32_t issuedAt;
    uint64_t phase; ///< Or the number of the thread's group.
  };

  /// A block collective's use of its TempStorage.
  struct StorageUse {
    uintptr_t storage = 0;
    checking::StorageUse::Kind kind = {};
    LineId line = 0;
    uint64_t lastBarrier = 0; ///< The block's barrierStamp when it ended.
  };

  struct ThreadState {
    std::vector<LocalArray> localArrays;
    LineId warpLine = 0;
    /// Behind the result of its latest shuffle, and behind any result that it has used.
    AbsentRead received, carried;
    bool receivedReplaces = false; ///< That shuffle fetched a value; it did not add to one.

    std::vector<AsyncCopy> copies;
    size_t committedGroups = 0, completedGroups = 0;

    StorageUse storageUse;
    unsigned storageDepth = 0;
    LineId storageCopiedAt = 0;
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
    bool hasAbsentReads = false, threadsNeedClearing = false;
    BlockSignals signals;
    std::map<uintptr_t, std::vector<AsyncCopy>> boundCopies; ///< By their barrier or pipeline.
    BlockProfile profile;
  };

  /// The fixes for a race. Each serves where those before it would.
  enum class Advice {
    WarpSync = 1,
    Barrier,
    Separate,
    BarrierBeforeSignal,
    Fence,
    FenceAfterLock,
    WiderScope,
    AwaitCopy
  };

  /// A write over an unordered one. It is harmless if it turns out to store the same value.
  struct Overwrite {
    Record access, other;
    Region *region;
    uintptr_t address;
    size_t size;
    Advice advice;
    std::array<std::byte, 64> before;
  };

  BlockState &stateOf(const Block &block) {
    if (&block != lastBlock_) [[unlikely]] {
      lastBlock_ = &block;
      lastState_ = &blocks_[&block];
    }
    return *lastState_;
  }
  ThreadState &stateOf(const Thread &thread) { return stateOf(*thread.block).threads[thread.rank]; }
  Finding &reportFor(const Thread &thread, Check check, LineId line, LineId otherLine = 0);

  Accessor accessor() {
    BlockState &block = stateOf(*runningThread->block);
    return {block.order, block.signals, runningThread->rank};
  }
  /// The user's line that led to the caller, or else that of the launch.
  LineId lineOf(Caller caller) const;
  void setAtWork(bool isAtWork);
  /// For what only a run on one core can check. Returns whether the run is speculative.
  bool failSpeculation();

  /// Null unless the bytes lie in one live region.
  Region *regionHolding(uintptr_t address, size_t size);
  void checkAccess(uintptr_t address, size_t size, AccessKind kind, Caller caller, SiteId site);
  Region *locate(uintptr_t address, size_t size, AccessKind kind, Caller caller, SiteId site);
  void openWindow(Region &region, size_t size, bool writes, SiteId site);
  /// Notes an access to global memory, and returns the value of Shortcut::isOneWay.
  bool staysOneWay(const Region &region, AccessKind kind);
  void openShortcut(const CodePoint &point, Region &region, size_t size, AccessKind kind,
                    RegionView *view, bool isOneWay);
  /// For when that which makes settleReads() right no longer holds.
  void stopSettlingReads();
  bool isPast(const Record &record, const Shortcut &shortcut, unsigned thread) const;
  template <AccessKind Kind, bool IsOneWay>
  Outcome enterQuickly(const Shortcut &shortcut, Region::Cell cell, unsigned bytes,
                       unsigned thread);
  Region &nearestShared(uintptr_t address);
  void checkLocalArrays(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkUnknownMemory(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkRaces(Region &region, uintptr_t address, size_t size, Record access, BlockState &block,
                  const RegionView *view);
  void onOverlap(const Record &access, const Record &other, Region &region, uintptr_t address,
                 size_t size);
  Advice adviceFor(const Record &access, const Record &other);
  void reportRace(const Record &access, const Record &other, const Region &region,
                  uintptr_t address, size_t size, Advice advice);
  void retimeCopy(const AsyncCopy &copy, uint32_t from, uint32_t to);
  void touchStorage(uintptr_t storage, Caller caller);
  void reportWrongSpace(LineId line, const std::string &message, const char *fix);
  /// "local" or "shared" if the address is the running thread's or its block's, or else null.
  const char *privateSpaceOf(uintptr_t address) const;
  /// Returns whether the address is another thread's or block's, which it then reports.
  bool checkOthersMemory(uintptr_t address, AccessKind kind, LineId line);
  void reportDivergence(const BlockState &block);
  void reportAbsentRead(LineId storeLine);

  // It has exactly one of these.
  std::optional<WorldLock> lock_;
  std::optional<SpeculativeWorker> worker_;
  uintptr_t builtins_, arguments_;
  size_t builtinBytes_, argumentBytes_;
  size_t localArrayCount_ = 0;
  const Launch &launch_;
  ActorRun run_;
  uint64_t startStamp_;
  Ordering ordering_;
  Signals signals_;
  Shortcuts &shortcuts_;
  bool recordsShared_, recordsGlobal_;
  bool isAlgorithm_; ///< The kernel is one of CUB's or Thrust's.
  bool isAtWork_ = false, hasFindings_ = false;
  bool settlesReads_ = false, maySettleReads_ = true, hasStartedBlock_ = false;
  uint64_t gridArrivals_ = 0;
  std::map<const Block *, BlockState> blocks_;
  const Block *lastBlock_ = nullptr;
  BlockState *lastState_ = nullptr;
  std::optional<Overwrite> overwrite_;
  /// What each site touched last, and the Regions::stamp of that time.
  std::unordered_map<SiteId, std::pair<Region *, uint64_t>> usualRegions_;
  /// The same for some sites, at less cost.
  std::array<std::pair<Region *, uint64_t>, 256> recentRegions_ = {};
  enum class Traffic { Reads, Writes, Mixed };
  std::unordered_map<const Region *, Traffic> traffic_;
  std::unordered_set<uintptr_t> constantPages_; ///< That a speculative run has read.
  std::unordered_set<uintptr_t> mappedPages_;   ///< Outside all regions, and known to exist.
  bool discardsOldValue_ = false;               ///< The running atomic only stores.
  std::fenv_t floatingPoint_ = {};              ///< As it was before the grid.
};

/// "read" or "write".
inline const char *verbOf(AccessKind kind) { return kind.writes ? "write" : "read"; }

} // namespace cu2cpp::runtime::checker
