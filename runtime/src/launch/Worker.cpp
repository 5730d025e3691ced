// What an OS thread keeps for running blocks, and the loops that run them.
#include "launch/Worker.h"

#include "checking/Observer.h"
#include "fibers/Block.h"
#include "fibers/Deadlock.h"
#include "launch/BriefCache.h"
#include "launch/Grid.h"
#include "launch/ThreadOwned.h"
#include "memory/Turns.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <unordered_set>

namespace cu2cpp {
inline namespace v1 {
namespace builtin {
__thread uint3 threadIdx, blockIdx;
__thread unsigned fusedBlocks;
__thread dim3 blockDim, gridDim;
} // namespace builtin

bool runsOnDevice() noexcept { return runtime::runningGrid != nullptr; }
} // namespace v1

namespace runtime {

__thread Grid *runningGrid;
Observer *observer;

namespace {

using Clock = std::chrono::steady_clock;

/// After this many rounds in which no thread returned, the blocks are taken to wait for others.
constexpr unsigned kStalledRounds = 8;
/// Blocks are added at once up to this many threads, and after kPatience up to what an H100 holds.
constexpr size_t kEagerThreads = 4096;
constexpr size_t kMaxResidentThreads = size_t(132) * 2048;
constexpr auto kPatience = std::chrono::milliseconds(10);

/// How much memory the idle stacks of a grid's workers may hold together.
constexpr size_t kKeptBytes = size_t(128) << 20;
/// Each may hold at least enough for one block of ordinary threads.
constexpr size_t kLeastKeptBytes = size_t(16) << 20;
/// Threads cannot touch much new memory in less time than this.
constexpr auto kWeighingPeriod = std::chrono::milliseconds(5);

void failWithDeadlock(Grid &grid, const Block &block) {
  if (observer != nullptr)
    observer->blockDeadlocked(block);
  grid.fail(cudaErrorLaunchFailure, describeWaits(block, grid.launch().kernel(),
                                                  "error: this wait can never end [deadlock]"));
}

class Worker {
public:
  Worker() { catchFaults(signalStack_); }
  ~Worker() { releaseSignalStack(signalStack_); }
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;

  static Worker &current() { return threadOwned<Worker>(); }

  uint64_t run(Grid &grid, unsigned seat) {
    const Turn turn(grid.owner().context);
    runningGrid = &grid;
    builtin::blockDim = grid.launch().shape().block;
    builtin::gridDim = grid.launch().shape().grid;
    seat_ = seat;
    blocksRun_ = 0;
    try {
      prepareStacks(grid.launch().kernel());
      if (grid.runBlocks() != nullptr)
        scheduler_.switchTo(stacks_->loops);
      else
        runAndWeighFibers(grid);
    } catch (const std::bad_alloc &) {
      failure_ = outOfMemory();
    }
    runningGrid = nullptr;
    if (failure_ || grid.status() != cudaSuccess) [[unlikely]]
      dropFailedWork(grid);
    else if (stacks_->isHeavy) [[unlikely]]
      setStacksAside(grid.launch().kernel());
    return blocksRun_;
  }

  [[noreturn]] void abandon(const Failure &failure) {
    failure_ = failure;
    failure_->block = builtin::blockIdx;
    failure_->fusedBlocks = std::exchange(builtin::fusedBlocks, 0);
    if (runningThread != nullptr)
      failure_->thread = runningThread->index;
    runningFiber().switchTo(scheduler_);
    __builtin_unreachable();
  }

  bool hasFailed() const { return failure_.has_value(); }
  Fiber &runningFiber() {
    return runningThread != nullptr ? *runningThread->fiber : stacks_->loops;
  }

private:
  /// Everything that a failure may leave half way through something.
  struct Stacks {
    Fiber loops{kBlockStackBytes + Block::kStackBytes, &runLoops};
    SharedStorage loopShared;
    FiberPool fibers{Block::kStackBytes, &Block::runThreads};
    std::deque<Block> blocks;
    std::vector<Block *> idleBlocks, residentBlocks;
    bool isHeavy = false;
  };

  [[noreturn]] static void runLoops() {
    Worker &self = current();
    for (;;) {
      Grid &grid = *runningGrid;
      self.stacks_->loopShared.prepare(grid);
      self.stacks_->loopShared.makeCurrent();
      for (BlockRange range; (range = grid.claim(self.seat_)).count != 0;) {
        builtin::blockIdx = grid.blockIndex(range.first);
        grid.runBlocks()(grid.launch().arguments(), range.first, range.count);
        self.blocksRun_ += range.count;
        grid.noteBlocksFinished(range.count);
      }
      self.stacks_->loops.switchTo(self.scheduler_);
    }
  }

  /// Starts one more block beside the resident ones. Returns false if there is none left.
  bool admit(Grid &grid) {
    if (claimed_.count == 0 && (claimed_ = grid.claim(seat_)).count == 0)
      return false;
    Stacks &stacks = *stacks_;
    if (stacks.idleBlocks.empty())
      stacks.idleBlocks.push_back(&stacks.blocks.emplace_back(scheduler_, stacks.fibers));
    stacks.residentBlocks.push_back(stacks.idleBlocks.back());
    stacks.idleBlocks.pop_back();
    stacks.residentBlocks.back()->start(grid, claimed_.first++);
    --claimed_.count;
    ++blocksRun_;
    return true;
  }

  /// Gives each resident block a turn. Returns whether any thread returned.
  bool runRound(Grid &grid) {
    bool progress = false;
    std::erase_if(stacks_->residentBlocks, [&](Block *block) {
      if (failure_ || grid.status() != cudaSuccess)
        return false;
      const unsigned liveBefore = block->liveThreads();
      const Block::State state = block->resume();
      progress |= block->liveThreads() != liveBefore;
      if (state == Block::State::Deadlocked && !failure_)
        failWithDeadlock(grid, *block);
      if (state != Block::State::Finished)
        return false;
      grid.noteBlocksFinished(1);
      stacks_->idleBlocks.push_back(block);
      return true;
    });
    return progress;
  }

  /// Doubles the resident blocks, since those that are waiting may wait for one that has not
  /// started. More than this worker's share, or much new memory, is taken only if `patienceOver`.
  bool admitMore(Grid &grid, bool patienceOver) {
    const LaunchShape &shape = grid.launch().shape();
    const size_t resident = stacks_->residentBlocks.size();
    const size_t threads = shape.threadsPerBlock();
    const size_t share = (grid.blockCount() + grid.workers() - 1) / grid.workers();
    size_t limit =
        shape.cooperative ? grid.blockCount() : kMaxResidentThreads / std::max<size_t>(threads, 64);
    if (!patienceOver)
      limit = std::min(limit, share);
    if (!patienceOver && !shape.cooperative)
      limit = std::min(limit, std::max(kEagerThreads, stacks_->fibers.capacity()) / threads);
    limit = std::min(limit, 2 * resident);
    while (stacks_->residentBlocks.size() < limit && admit(grid)) {
    }
    return stacks_->residentBlocks.size() > resident;
  }

  void runOnFibers(Grid &grid) {
    claimed_ = {};
    uint64_t idleRounds = 0;
    Clock::time_point stalledSince;
    while (!failure_ && grid.status() == cudaSuccess &&
           (!stacks_->residentBlocks.empty() || admit(grid))) {
      idleRounds = runRound(grid) ? 0 : idleRounds + 1;
      if (idleRounds == 0 || idleRounds % kStalledRounds != 0)
        continue;
      const Clock::time_point now = Clock::now();
      if (idleRounds == kStalledRounds)
        stalledSince = now;
      if (admitMore(grid, now - stalledSince > kPatience)) {
        idleRounds = 0;
      } else if (observer != nullptr) {
        observer->gridStalled();
      } else {
        offerTurn();
        std::this_thread::yield();
      }
    }
  }

  /// Stacks keep the pages that threads have touched. That makes the next launch cheap, but after a
  /// grid with many or deep stacks it is too much to keep.
  void runAndWeighFibers(Grid &grid) {
    const Clock::time_point start = Clock::now();
    runOnFibers(grid);
    timeSinceWeighing_ += Clock::now() - start;
    if (timeSinceWeighing_ > kWeighingPeriod) {
      timeSinceWeighing_ = {};
      stacks_->isHeavy = stacks_->fibers.estimateResidentBytes() >
                         std::max(kKeptBytes / grid.workers(), kLeastKeptBytes);
    }
  }

  void prepareStacks(const Kernel &kernel) {
    if (!heavyKernels_.empty() && heavyKernels_.contains(&kernel)) [[unlikely]]
      if (std::unique_ptr<Stacks> kept = heavyStacks_.take())
        stacks_ = std::move(kept);
    if (!stacks_)
      stacks_ = std::make_unique<Stacks>();
  }

  void setStacksAside(const Kernel &kernel) {
    heavyKernels_.insert(&kernel);
    heavyStacks_.give(std::move(stacks_));
  }

  void dropFailedWork(Grid &grid) {
    if (failure_ && observer != nullptr)
      observer->threadFailed(*failure_);
    if (failure_)
      grid.fail(failure_->status, describe(*failure_, grid.launch()));
    failure_.reset();
    runningThread = nullptr;
    stacks_.reset();
  }

  static constexpr size_t kSignalStackBytes = size_t(256) << 10;

  GuardedMemory signalStack_{kSignalStackBytes};
  Fiber scheduler_;
  std::unique_ptr<Stacks> stacks_;
  BriefCache<Stacks> heavyStacks_;
  std::unordered_set<const Kernel *> heavyKernels_; ///< Those that have made stacks heavy.
  Clock::duration timeSinceWeighing_{};
  unsigned seat_ = 0;
  BlockRange claimed_;
  uint64_t blocksRun_ = 0;
  std::optional<Failure> failure_;
};

} // namespace

uint64_t work(Grid &grid, unsigned seat) { return Worker::current().run(grid, seat); }

void abandonWork(const Failure &failure) { Worker::current().abandon(failure); }

bool hasAbandonedWork() { return Worker::current().hasFailed(); }

bool isStackOverflow(const void *address) {
  return Worker::current().runningFiber().stack().isInGuard(address);
}

} // namespace runtime
} // namespace cu2cpp
