// Decides whether a grid is worth waking other cores for, and brings them to it.
#include "execution/Dispatcher.h"

#include "execution/Grid.h"
#include "execution/RunLocks.h"
#include "execution/Worker.h"
#include "memory/Turns.h"
#include "observer/Observer.h"
#include "system/Immortal.h"
#include "system/Threads.h"
#include "system/Workers.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace cu2cpp::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<float, std::nano>;

/// A grid that takes less than this on one core ends before help could arrive.
constexpr Nanoseconds kWorthHelp = 8us;
/// How often the overseer looks for a grid that was wrongly expected to be short.
constexpr auto kOverseerPeriod = 1ms;
constexpr int kIdlePeriodsBeforeSleep = 50;
constexpr auto kSpinBeforeSleep = 200us;

/// A grid that is open to helpers.
struct Posting {
  Grid &grid;
  bool helpCalled;
  bool seenByOverseer = false;
  unsigned seatsTaken = 1;
  std::atomic<unsigned> helpersAtWork = 0;
};

class Dispatcher {
public:
  Dispatcher() {
    hasOverseer_ = startThread([this] { oversee(); });
  }

  void run(Grid &grid) {
    const LaunchShape &shape = grid.launch().shape();
    std::atomic<float> &timePerThread = historyOf(grid.launch().kernel());
    const float lastTime = timePerThread.load(std::memory_order_relaxed);
    const auto threadsPerBlock = float(shape.threadsPerBlock());
    const bool isShort = hasOverseer_ && lastTime != 0 &&
                         lastTime * threadsPerBlock * float(grid.blockCount()) < kWorthHelp.count();
    grid.divide(unsigned(std::min<uint64_t>(usableWorkerCount(), grid.blockCount())), !isShort);

    Posting posting = {grid, !isShort};
    post(posting);
    const Clock::time_point start = Clock::now();
    const uint64_t blocksRun = work(grid, 0);
    if (blocksRun != 0)
      timePerThread.store(Nanoseconds(Clock::now() - start).count() /
                              (threadsPerBlock * float(blocksRun)),
                          std::memory_order_relaxed);
    withdraw(posting);
  }

private:
  /// Kernels that collide here only cost each other a wrong guess.
  std::atomic<float> &historyOf(const Kernel &kernel) {
    return history_[reinterpret_cast<uintptr_t>(&kernel) / alignof(Kernel) % history_.size()];
  }

  void post(Posting &posting) {
    std::unique_lock lock(mutex_);
    postings_.push_back(&posting);
    if (posting.helpCalled) {
      lock.unlock();
      return callHelpers(posting.grid.workers() - 1);
    }
    if (std::exchange(idlePeriods_, 0) >= kIdlePeriodsBeforeSleep)
      overseerNeeded_.notify_one();
  }

  void withdraw(Posting &posting) {
    {
      const std::lock_guard lock(mutex_);
      std::erase(postings_, &posting);
    }
    const auto helpersHaveLeft = [&] { return posting.helpersAtWork == 0; };
    if (!helpersHaveLeft()) {
      const Clock::time_point limit = Clock::now() + kSpinBeforeSleep;
      while (!helpersHaveLeft() && Clock::now() < limit)
        std::this_thread::yield();
    }
    if (posting.seatsTaken > 1) {
      std::unique_lock lock(mutex_);
      helperLeft_.wait(lock, helpersHaveLeft);
    }
  }

  void callHelpers(unsigned count) {
    for (unsigned coming = helpersComing_; coming < count; ++coming) {
      ++helpersComing_;
      workerArena().enqueue([this] { help(); });
    }
  }

  void help() {
    --helpersComing_;
    std::unique_lock lock(mutex_);
    for (;;) {
      const auto found = std::ranges::find_if(postings_, [](const Posting *posting) {
        return posting->helpCalled && posting->seatsTaken < posting->grid.workers() &&
               posting->grid.hasUnclaimedBlocks();
      });
      if (found == postings_.end())
        return;
      Posting &posting = **found;
      const unsigned seat = posting.seatsTaken++;
      ++posting.helpersAtWork;
      lock.unlock();
      work(posting.grid, seat);
      lock.lock();
      --posting.helpersAtWork;
      helperLeft_.notify_all();
    }
  }

  [[noreturn]] void oversee() {
    std::unique_lock lock(mutex_);
    for (;;) {
      overseerNeeded_.wait(lock, [this] { return idlePeriods_ < kIdlePeriodsBeforeSleep; });
      overseerNeeded_.wait_for(lock, kOverseerPeriod);
      ++idlePeriods_;
      for (Posting *posting : postings_)
        if (!posting->helpCalled && std::exchange(posting->seenByOverseer, true)) {
          posting->helpCalled = true;
          callHelpers(posting->grid.workers() - 1);
        }
    }
  }

  std::array<std::atomic<float>, 1021> history_ = {};
  std::atomic<unsigned> helpersComing_ = 0;
  bool hasOverseer_ = false; ///< Without one, no grid is expected to be short.

  /// Guards the rest, and the postings. ThreadSanitizer cannot see that oneTBB orders a helper
  /// after the making of this object, and would report the first use of a mutex that was made with
  /// it.
  static inline constinit std::mutex mutex_;
  std::vector<Posting *> postings_;
  int idlePeriods_ = kIdlePeriodsBeforeSleep;
  std::condition_variable overseerNeeded_, helperLeft_;
};

} // namespace

void runGrid(Grid &grid) {
  const CountedGrid counted;
  const auto runOnAllCores = [](Grid &whole) { immortal<Dispatcher>().run(whole); };
  const bool canSpread = grid.blockCount() > 1 && usableWorkerCount() > 1;
  if (canSpread && observer == nullptr)
    return runOnAllCores(grid);
  // Before the checker's lock, which a grid that waits for its turn must not hold.
  const Turn turn(grid.owner().context);
  if (canSpread && observer->speculate(grid, runOnAllCores))
    return;
  grid.divide(1, false);
  work(grid, 0);
}

} // namespace cu2cpp::runtime
