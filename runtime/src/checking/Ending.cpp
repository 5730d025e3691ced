// Finds the kernels that nobody waited for, and gets the findings out however the program ends.
#include "checking/Ending.h"

#include "checking/HostChecks.h"
#include "checking/Inside.h"
#include "checking/World.h"
#include "device/Device.h"
#include "device/Entry.h"
#include "errors/Errors.h"
#include "notices/LastWords.h"
#include "system/Immortal.h"
#include "system/Threads.h"

#include <semaphore.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

namespace cu2cpp::runtime::checker {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Launched {
  Moment moment;
  uint64_t order;
  const Kernel *kernel;
  Site site;
  CallStack calls;
};

struct Launches {
  std::mutex mutex;
  /// The latest of each kernel on each timeline.
  std::map<std::pair<size_t, const Kernel *>, Launched> latest;
};

std::atomic<int> gridsAtWork;

bool isDeviceIdle() {
  for (int device = 0; device < deviceCount(); ++device)
    if (!std::ranges::all_of(endsOfDevice(device), isReached))
      return false;
  return true;
}

void reportUnfinishedKernels() {
  auto &launches = immortal<Launches>();
  const std::lock_guard lock(launches.mutex);
  for (const auto &[key, launch] : launches.latest) {
    const bool hasOwnSite = launch.site.file != nullptr && !isInLibrary(launch.site);
    recordFinding(Check::UnfinishedKernel, launch.order,
                  hasOwnSite ? lineIdOf(launch.site) : launch.calls.userLine())
        .message = std::string("the program ends without having waited for kernel '") +
                   launch.kernel->name + "', which a GPU would drop or cut short";
  }
}

/// Returns whether any are left.
bool forgetAwaitedLaunches() {
  const VectorClock known = immortal<Timelines>().learned(Moment::kHost);
  auto &launches = immortal<Launches>();
  const std::lock_guard lock(launches.mutex);
  std::erase_if(launches.latest,
                [&](const auto &entry) { return known.covers(entry.second.moment); });
  return !launches.latest.empty();
}

void finish(int status, void *) {
  const Inside inside;
  const WorldLock lock;
  // A program that gives up, or whose device has failed, has no chance to wait or to free memory.
  if (status == 0 && stickyError() == cudaSuccess) {
    if (!isForkedChild() && forgetAwaitedLaunches())
      reportUnfinishedKernels();
    reportLeaks();
  }
  std::fflush(nullptr);
  if (finishFindings() && status == 0)
    std::_Exit(1);
}

/// A handler may have interrupted the allocator or the checker, so a thread of its own reports.
class LastReporter {
public:
  LastReporter() {
    sem_init(&asked_, 0, 0);
    sem_init(&done_, 0, 0);
    // It must take none of the program's signals, and so starts with all of them blocked.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    hasThread_ = startThread([this] { run(); });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  /// Gives up after a while, in case the reporter needs a lock that the caller holds.
  void ask() {
    if (!hasThread_)
      return;
    constexpr time_t kPatienceInSeconds = 20;
    timespec limit = {};
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += kPatienceInSeconds;
    sem_post(&asked_);
    while (sem_timedwait(&done_, &limit) != 0 && errno == EINTR) {
    }
    sem_post(&done_); // Another thread's handler may be waiting too.
  }

private:
  void run() {
    while (sem_wait(&asked_) != 0) {
    }
    const Inside inside;
    WorldLock::seize();
    finishFindings();
    sem_post(&done_);
  }

  sem_t asked_ = {}, done_ = {};
  bool hasThread_ = false;
};

} // namespace

void noteLaunches(const Task &task, const Operation &operation) {
  auto &launches = immortal<Launches>();
  const std::lock_guard lock(launches.mutex);
  task.forEachLaunch([&](const Launch &launch) {
    launches.latest.insert_or_assign({operation.moment.timeline, &launch.kernel()},
                                     Launched{operation.moment, operation.order, &launch.kernel(),
                                              launch.shape().site, operation.calls});
  });
}

void noteGridAtWork(bool isAtWork) { gridsAtWork += isAtWork ? 1 : -1; }

void runUnfinishedKernels() {
  if (isInsideTask() || !forgetAwaitedLaunches())
    return;
  dropHostFunctions();
  hurry();
  // What is left may be waiting for a flag that the host will never set.
  constexpr auto kPatience = 2s;
  for (Clock::time_point lastWork = Clock::now();
       !isDeviceIdle() && Clock::now() - lastWork < kPatience;) {
    if (gridsAtWork != 0)
      lastWork = Clock::now();
    std::this_thread::sleep_for(1ms);
  }
}

void reportAtExit() { on_exit(&finish, nullptr); }

void reportOnSignals() {
  immortal<LastReporter>();
  sayLastWordsOnAnySignal();
}

void reportBeforeDying() { immortal<LastReporter>().ask(); }

} // namespace cu2cpp::runtime::checker
