// Reports must be the same on every run, and so are those that one core gives when it runs the
// blocks in order. But most grids have nothing to report, and blocks that do not affect each other.
//
// So a grid first runs speculatively, on all cores. Each worker checks its own blocks as usual, and
// at the end their records are compared. If there is any finding, or any way in which the order of
// blocks might have mattered, the writes are undone and one core runs the grid again. Atomics on
// global memory wait for all earlier blocks to end, so they too give what one core would.
#pragma once

#include "checking/RegionView.h"

#include <chrono>
#include <condition_variable>
#include <map>
#include <optional>

namespace cu2cpp::runtime {
class Grid;
} // namespace cu2cpp::runtime

namespace cu2cpp::runtime::checker {

/// Returns whether the grid has run. If not, nothing that the program can see has changed.
bool speculate(Grid &grid, void (*runOnAllCores)(Grid &));

/// What the workers share. The thread that makes it holds the WorldLock for them all.
class Speculation {
public:
  Speculation(Grid &grid, ActorRun run);
  ~Speculation();
  Speculation(const Speculation &) = delete;
  Speculation &operator=(const Speculation &) = delete;

  /// The one in progress, if any.
  static inline Speculation *current;

  const ActorRun &run() const { return run_; }
  bool hasFailed() const;

  enum class Outcome { Stands, Undone, WorthRetrying };
  /// Once the workers have gone, keeps or undoes their work.
  Outcome finish();

private:
  friend class SpeculativeWorker;
  using Clock = std::chrono::steady_clock;

  struct FirstUse {
    uint64_t block;
    size_t position; ///< Among the regions that its worker has touched.
    LineId line;
    auto operator<=>(const FirstUse &) const = default;
  };
  struct Touched {
    RegionBackup backup;
    FirstUse firstUse;
    Touched(Region &region, FirstUse use) : backup(region), firstUse(use) {}
  };
  struct Access {
    Region *region;
    uintptr_t address;
    size_t size;
  };

  void fail();
  RegionBackup &backUp(Access access, FirstUse use);
  void noteBlocksEnded(uint64_t first, uint64_t end);
  /// How many blocks a worker claims at a time. It starts with one, to see whether they use
  /// atomics, and can only move on through this list.
  enum class Claims { Trial, Large, Single, AllTheRest };
  void chooseClaims(Claims claims);

  Grid &grid_;
  ActorRun run_;
  std::atomic<size_t> privateBytes_ = 0;
  std::atomic<uint64_t> firstUnfinished_ = 0;

  std::mutex mutex_; ///< Guards the rest.
  std::condition_variable changed_;
  std::map<Region *, Touched> touched_;
  std::map<uint64_t, uint64_t> finishedRanges_; ///< Those beyond firstUnfinished_.
  std::optional<Access> needsByteCells_;
  Claims claims_ = Claims::Trial;
  unsigned workers_ = 0;
  bool haveAllEnded_ = false;
};

/// One OS thread's part in a speculation.
class SpeculativeWorker {
public:
  explicit SpeculativeWorker(Speculation &speculation);
  /// Waits for the other workers' blocks, and then merges this one's records.
  ~SpeculativeWorker();
  SpeculativeWorker(const SpeculativeWorker &) = delete;
  SpeculativeWorker &operator=(const SpeculativeWorker &) = delete;

  /// The one on this OS thread, if any.
  static inline __attribute__((tls_model("initial-exec"))) __thread SpeculativeWorker *active;

  void fail() { speculation_.fail(); }
  bool hasFailed() const { return speculation_.hasFailed(); }

  void blockStarted(uint64_t linearIndex);

  /// Must precede each access to global memory that takes no shortcut. Returns null if the
  /// speculation has failed, in which case the access must not be made.
  RegionView *prepare(Region &region, uintptr_t address, size_t size, AccessKind kind, LineId line);

private:
  using Clock = Speculation::Clock;

  void awaitEarlierBlocks();
  void awaitOtherWorkers();

  Speculation &speculation_;
  std::unordered_map<Region *, RegionView> views_;
  /// The blocks that it has run one after the other, up to the running one.
  uint64_t firstBlock_ = 0, endBlock_ = 0;
  uint64_t blocksStarted_ = 0;
  bool hasSeenAtomic_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::duration waited_ = {};
};

} // namespace cu2cpp::runtime::checker
