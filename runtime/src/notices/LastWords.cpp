// The handlers of signals and of exit.
#include "notices/LastWords.h"

#include "device/Entry.h"
#include "errors/Errors.h"
#include "errors/Notices.h"
#include "execution/Failure.h"
#include "execution/Grid.h"
#include "execution/Running.h"
#include "notices/Unread.h"
#include "observer/Observer.h"
#include "profile/Profiler.h"
#include "queues/DeviceOutput.h"
#include "queues/Scheduler.h"

#include <csignal>
#include <cstdio>

namespace cu2cpp::runtime {
namespace {

void sayLastWordsAtFault() {
  sayUnreadErrors();
  if (observer != nullptr && !isForkedChild())
    observer->dying();
}

void onFatalSignal(int number) {
  // A handler of the program's may pass the signal on to the one that it replaced. The default,
  // which it would otherwise have found, it would not call.
  struct sigaction current = {};
  sigaction(number, nullptr, &current);
  if (current.sa_handler != &onFatalSignal)
    return;
  signal(number, SIG_DFL);
  sayLastWordsAtFault();
  if (number != SIGABRT && !isForkedChild() && !isQuiet()) {
    sayInterruptedKernels();
    sayPendingDeviceOutput();
  }
  raise(number);
}

void catchUnlessHandled(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  if (action.sa_handler != SIG_DFL || (isQuiet() && observer == nullptr))
    return;
  action.sa_handler = &onFatalSignal;
  action.sa_flags = SA_ONSTACK;
  sigaction(number, &action, nullptr);
}

void sayUnfinished(const Launch &launch, const char *fate) {
  constexpr std::string_view kName = "unfinished-kernel";
  if (isFirstAt(launch.site(), kName))
    say(diagnostic(launch.site(), "warning",
                   std::string("kernel '") + launch.kernel().name + "' " + fate +
                       " when the program ended; call cudaDeviceSynchronize first",
                   kName));
}

/// Runs after the program's own exit handlers and destructors, which may still call the API.
[[gnu::destructor]] void onExit() {
  if (!runtimeHasStarted())
    return;
  // On a terminal, the program's own output comes first.
  std::fflush(stdout);
  sayUnreadErrors();
  if (isForkedChild())
    return;
  // After a kernel's failure, which has had its message, all later work is dropped. The checker has
  // findings of its own for these.
  if (!isQuiet() && observer == nullptr && stickyError() == cudaSuccess) {
    forEachRunningGrid([](const Grid &grid) { sayUnfinished(grid.launch(), "was cut short"); });
    forEachWaitingTask([](const Task &task) {
      task.forEachLaunch(
          [](const Launch &launch) { sayUnfinished(launch, "was dropped unstarted"); });
    });
  }
  finishProfiler();
}

} // namespace

void sayLastWordsOnInterrupt() {
  [[maybe_unused]] static const bool caught = (catchUnlessHandled(SIGINT), true);
}

void sayLastWordsOnCrash() {
  [[maybe_unused]] static const bool caught =
      (catchUnlessHandled(SIGABRT), callBeforeFatalFault(sayLastWordsAtFault), true);
}

void sayLastWordsOnAnySignal() {
  [[maybe_unused]] static const bool caught = [] {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXCPU})
      catchUnlessHandled(number);
    sayLastWordsOnCrash();
    return true;
  }();
}

} // namespace cu2cpp::runtime
