// What every call of the API does first: it starts the runtime, and tests that it may go ahead.
#include "device/Entry.h"

#include "device/Context.h"
#include "device/Device.h"
#include "observer/Observer.h"
#include "profile/Profiler.h"
#include "queues/Capture.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace cu2cpp::runtime {
namespace {

enum class State { Unused, Started, Forked };
std::atomic<State> state = State::Unused;

/// The driver API has made its own tests, and passes the call on to the runtime API.
thread_local bool insideDriverCall = false;
thread_local bool insideHostFunction = false;

void start() {
  pthread_atfork(nullptr, nullptr, [] { state = State::Forked; });
  // As on a GPU, work goes on through the exit handlers that the program registers from now on.
  std::atexit([] {
    if (isForkedChild())
      return;
    if (observer)
      observer->exiting();
    stopScheduler();
  });
  startProfiler();
  state = State::Started;
}

} // namespace

void startRuntime() {
  static std::once_flag once;
  if (state == State::Unused)
    std::call_once(once, start);
}

bool runtimeHasStarted() { return state != State::Unused; }

bool isForkedChild() { return state == State::Forked; }

cudaError_t enterCall(unsigned needs) {
  forgetReason();
  startRuntime();
  CU2CPP_TRY(checkAnyDevice());
  // The runtime's threads stayed in the parent, perhaps with its locks.
  if (needs != kNeedsDevices && isForkedChild())
    return refuse(cudaErrorInitializationError,
                  "this process was forked from one that had already called CUDA");
  if (!insideDriverCall) {
    if ((needs & kNeedsHostThread) != 0 && insideHostFunction)
      return refuse(cudaErrorNotPermitted, "a host function or a callback may not call CUDA");
    if ((needs & kNeedsContext) != 0)
      CU2CPP_TRY(bindRuntimeContext());
  }
  if ((needs & kNeedsNoFault) != 0)
    CU2CPP_TRY(stickyError());
  return (needs & kNeedsNoCapture) != 0 ? refuseUnsafeDuringCapture() : cudaSuccess;
}

DriverCallScope::DriverCallScope()
    : wasInside_(std::exchange(insideDriverCall, true)),
      lastError_(exchangeLastError(cudaSuccess)) {}

DriverCallScope::~DriverCallScope() {
  insideDriverCall = wasInside_;
  exchangeLastError(lastError_);
}

void callHostFunction(const std::function<void()> &function) {
  insideHostFunction = true;
  function();
  insideHostFunction = false;
}

} // namespace cu2cpp::runtime
