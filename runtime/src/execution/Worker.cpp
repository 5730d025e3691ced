// What an OS thread keeps for running blocks, and the loops that run them.
#include "execution/Worker.h"

#include "execution/Block.h"
#include "execution/Deadlock.h"
#include "execution/Grid.h"
#include "execution/LoopBlock.h"
#include "memory/Turns.h"
#include "observer/Observer.h"
#include "system/BriefCache.h"
#include "system/ThreadOwned.h"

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

} // namespace v1

namespace runtime {

namespace {

using Clock = std::chrono::steady_clock;

/// After this many rounds in which no thread returned, the blocks are taken to wait for others.
constexpr unsigned kStalledRounds = 8;
/// Blocks are added at once up to this many threads, or blocks of a lowered kernel, and after
/// kPatience up to what an H100 holds.
constexpr size_t kEagerThreads = 4096;
constexpr size_t kEagerLoopBlocks = 16;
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
      if (grid.runBlocks() == nullptr)
        runAndWeighFibers(grid);
      else if (grid.form().waitsForBlocks)
        runAndWeighLoopBlocks(grid);
      else
        scheduler_.switchTo(stacks_->loops);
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
    if (runningLoopBlock != nullptr)
      return runningLoopBlock->fiber();
    return runningThread != nullptr ? *runningThread->fiber : stacks_->loops;
  }

private:
  /// Blocks that can be alive side by side.
  template <class Kind> struct Blocks {
    std::deque<Kind> all;
    std::vector<Kind *> idle, resident;
  };

  /// Everything that a failure may leave half way through something.
  struct Stacks {
    Fiber loops{kBlockStackBytes + Block::kStackBytes, &runLoops};
    SharedStorage loopShared;
    FiberPool fibers{Block::kStackBytes, &Block::runThreads};
    Blocks<Block> blocks;
    Blocks<LoopBlock> loopBlocks;
    bool isHeavy = false;
  };

  [[noreturn]] static void runLoops() {
    Worker &self = current();
    for (;;) {
      Grid &grid = currentGrid();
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

  Block &addTo(Blocks<Block> &blocks) {
    return blocks.all.emplace_back(scheduler_, stacks_->fibers);
  }
  LoopBlock &addTo(Blocks<LoopBlock> &blocks) { return blocks.all.emplace_back(scheduler_); }

  /// How many blocks of this size take little new memory.
  size_t cheapCount(const Blocks<Block> & /*blocks*/, size_t threads) const {
    return std::max(kEagerThreads, stacks_->fibers.capacity()) / threads;
  }
  static size_t cheapCount(const Blocks<LoopBlock> &blocks, size_t /*threads*/) {
    return std::max(kEagerLoopBlocks, blocks.all.size());
  }

  /// Starts one more block beside the resident ones. Returns false if there is none left.
  template <class Kind> bool admit(Grid &grid, Blocks<Kind> &blocks) {
    if (claimed_.count == 0 && (claimed_ = grid.claim(seat_)).count == 0)
      return false;
    if (blocks.idle.empty())
      blocks.idle.push_back(&addTo(blocks));
    blocks.resident.push_back(blocks.idle.back());
    blocks.idle.pop_back();
    blocks.resident.back()->start(grid, claimed_.first++);
    --claimed_.count;
    ++blocksRun_;
    return true;
  }

  /// Gives each resident block a turn. Returns whether any thread returned.
  template <class Kind> bool runRound(Grid &grid, Blocks<Kind> &blocks) {
    bool progress = false;
    std::erase_if(blocks.resident, [&](Kind *block) {
      if (failure_ || grid.status() != cudaSuccess)
        return false;
      const unsigned liveBefore = block->liveThreads();
      const Block::State state = block->resume();
      progress |= block->liveThreads() != liveBefore;
      if constexpr (std::is_same_v<Kind, Block>)
        if (state == Block::State::Deadlocked && !failure_)
          failWithDeadlock(grid, *block);
      if (state != Block::State::Finished)
        return false;
      grid.noteBlocksFinished(1);
      blocks.idle.push_back(block);
      return true;
    });
    return progress;
  }

  /// Doubles the resident blocks, since those that are waiting may wait for one that has not
  /// started. More than this worker's share, or much new memory, is taken only if `patienceOver`.
  template <class Kind> bool admitMore(Grid &grid, Blocks<Kind> &blocks, bool patienceOver) {
    const LaunchShape &shape = grid.launch().shape();
    const size_t resident = blocks.resident.size();
    const size_t threads = shape.threadsPerBlock();
    const size_t share = (grid.blockCount() + grid.workers() - 1) / grid.workers();
    size_t limit =
        shape.cooperative ? grid.blockCount() : kMaxResidentThreads / std::max<size_t>(threads, 64);
    if (!patienceOver)
      limit = std::min(limit, share);
    if (!patienceOver && !shape.cooperative)
      limit = std::min(limit, cheapCount(blocks, threads));
    limit = std::min(limit, 2 * resident);
    while (blocks.resident.size() < limit && admit(grid, blocks)) {
    }
    return blocks.resident.size() > resident;
  }

  template <class Kind> void runSideBySide(Grid &grid, Blocks<Kind> &blocks) {
    claimed_ = {};
    uint64_t idleRounds = 0;
    Clock::time_point stalledSince;
    while (!failure_ && grid.status() == cudaSuccess &&
           (!blocks.resident.empty() || admit(grid, blocks))) {
      idleRounds = runRound(grid, blocks) ? 0 : idleRounds + 1;
      if (idleRounds == 0 || idleRounds % kStalledRounds != 0)
        continue;
      const Clock::time_point now = Clock::now();
      if (idleRounds == kStalledRounds)
        stalledSince = now;
      if (admitMore(grid, blocks, now - stalledSince > kPatience)) {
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
    runSideBySide(grid, stacks_->blocks);
    timeSinceWeighing_ += Clock::now() - start;
    if (timeSinceWeighing_ > kWeighingPeriod) {
      timeSinceWeighing_ = {};
      stacks_->isHeavy = stacks_->fibers.estimateResidentBytes() >
                         std::max(kKeptBytes / grid.workers(), kLeastKeptBytes);
    }
  }

  void runAndWeighLoopBlocks(Grid &grid) {
    runSideBySide(grid, stacks_->loopBlocks);
    if (stacks_->loopBlocks.all.size() > kEagerLoopBlocks)
      stacks_->isHeavy = true;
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

uint64_t work(Grid &grid, unsigned seat) {
  if (observer == nullptr) [[likely]]
    return Worker::current().run(grid, seat);
  observer->gridStarted(grid);
  const uint64_t blocksRun = Worker::current().run(grid, seat);
  observer->gridEnded();
  return blocksRun;
}

void abandonWork(const Failure &failure) { Worker::current().abandon(failure); }

bool hasAbandonedWork() { return Worker::current().hasFailed(); }

bool isStackOverflow(const void *address) {
  return Worker::current().runningFiber().stack().isInGuard(address);
}

} // namespace runtime
} // namespace cu2cpp
