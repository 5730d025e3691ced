// Checks one running grid. Its methods are spread over three files: the life of blocks and their
// cooperation in GridChecker.cpp and WaitChecks.cpp, and memory in DeviceAccess.cpp.
#pragma once

#include "checking/Actors.h"
#include "checking/Ordering.h"
#include "checking/Profile.h"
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

  // What the running thread does.
  void access(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void fence(Scope scope);
  void misaligned(uintptr_t address, size_t alignment, Caller caller);
  void badIndex(long long index, size_t extent, const char *array, Caller caller);
  void branch(bool taken, Caller caller);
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
    std::vector<uintptr_t> barrierCalls;
    std::vector<LocalArray> localArrays;
    LineId warpLine = 0;
    /// Behind the result of its latest shuffle, and behind any result that it has used.
    AbsentRead received, carried;
    bool receivedReplaces = false; ///< That shuffle fetched a value; it did not add to one.
  };

  struct BlockState {
    BlockOrder order;
    std::vector<ThreadState> threads;
    std::deque<Region> shared; ///< The dynamic bytes, then the variables.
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

  Region *locate(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  Region &nearestShared(uintptr_t address);
  void checkLocalArrays(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkUnknownMemory(uintptr_t address, size_t size, AccessKind kind, Caller caller);
  void checkRaces(Region &region, uintptr_t address, size_t size, Record access, BlockState &block);
  void onOverlap(const Record &access, const Record &other, Region &region, uintptr_t address,
                 size_t size);
  void reportRace(const Record &access, const Record &other, const Region &region,
                  uintptr_t address, size_t size);
  void checkSameBarrier(const Block &block);
  void reportAbsentRead(LineId storeLine);

  WorldLock lock_;
  uintptr_t builtins_, arguments_;
  size_t builtinBytes_, argumentBytes_;
  size_t localArrayCount_ = 0;
  const Launch &launch_;
  ActorRun run_;
  Ordering ordering_;
  bool recordsShared_, recordsGlobal_, profiles_;
  uint64_t gridArrivals_ = 0;
  std::map<const Block *, BlockState> blocks_;
  const Block *lastBlock_ = nullptr;
  BlockState *lastState_ = nullptr;
  std::optional<Overwrite> overwrite_;
};

/// "read" or "write".
inline const char *verbOf(AccessKind kind) { return kind.writes ? "write" : "read"; }

} // namespace cu2cpp::runtime::checker
