// The functions through which device code waits for other threads.
#include "execution/Block.h"
#include "execution/Failure.h"
#include "execution/Grid.h"
#include "execution/LoopBlock.h"
#include "execution/Worker.h"
#include "observer/Observer.h"

#include <cu2cpp/cooperation.h>

#include <algorithm>
#include <chrono>

namespace cu2cpp {
inline namespace v1 {

using runtime::CallPath;
using runtime::observer;
using runtime::runningLoopBlock;
using runtime::runningThread;
using runtime::Thread;

namespace {

Thread &waitingAt(Site site) {
  Thread *self = runningThread;
  if (self == nullptr) [[unlikely]]
    failLaunch("this call waits for other threads, but its caller is not a kernel's thread",
               "wait-outside-kernel", site);
  self->site = site;
  return *self;
}

/// Inlined, so that the frame is that of the function that device code called.
[[gnu::always_inline]] inline Thread &atBarrier(Site site) {
  Thread &self = waitingAt(site);
  if (observer != nullptr) [[unlikely]]
    observer->barrierCalled(self, __builtin_frame_address(0));
  return self;
}

CallPath &pathOf(const Thread &thread) {
  return thread.warp->paths[thread.rank % runtime::kWarpSize];
}

} // namespace

void barrier(Site site) {
  Thread &self = atBarrier(site);
  self.block->waitAtBarrier(self);
}

int countingBarrier(bool vote, Site site) {
  Thread &self = atBarrier(site);
  return self.block->countAtBarrier(self, vote);
}

void namedBarrier(unsigned id, unsigned threads, Site site) {
  Thread &self = waitingAt(site);
  self.block->waitAtNamedBarrier(self, id, threads);
}

bool launchIsCooperative() {
  return runtime::runningGrid != nullptr && runtime::currentGrid().launch().shape().cooperative;
}

void gridBarrier(Site site) {
  Thread *self = runningLoopBlock != nullptr ? nullptr : &atBarrier(site);
  if (!launchIsCooperative())
    failLaunch("a grid can synchronise only if cudaLaunchCooperativeKernel launched it",
               "grid-sync", site);
  if (self != nullptr)
    self->block->waitAtGridBarrier(*self);
  else
    runningLoopBlock->waitAtGridBarrier(site);
}

uint64_t warpCollective(WarpRequest request, uint64_t value, Site site) {
  Thread &self = waitingAt(site);
  if (observer != nullptr) [[unlikely]]
    observer->warpCalled(self, request, __builtin_frame_address(0));
  return self.block->request(self, request, value);
}

unsigned convergedLanes(Site site) {
  Thread &self = waitingAt(site);
  return self.block->converge(self, site.line);
}

CallScope::CallScope(unsigned position) {
  if (runningThread == nullptr)
    return;
  CallPath &path = pathOf(*runningThread);
  path.positions[std::min(path.depth++, CallPath::kMaxDepth)] = position;
}

CallScope::~CallScope() {
  if (runningThread != nullptr)
    --pathOf(*runningThread).depth;
}

void step(unsigned position) {
  if (Thread *self = runningThread) {
    // Lanes that move in step must also yield in the same rounds.
    self->freeSpins = 0;
    self->block->converge(*self, position);
  }
}

void spin(Site site) {
  if (runningLoopBlock != nullptr)
    return runningLoopBlock->spin();
  Thread *self = runningThread;
  if (self == nullptr)
    return;
  if (self->freeSpins != 0) {
    --self->freeSpins;
    return;
  }
  self->site = site;
  self->block->yield(*self);
}

void sleepFor(unsigned nanoseconds, Site site) {
  // CUDA allows any time from none to twice the request. Short sleeps are back-off in a waiting
  // loop, which one turn for the others serves; long ones are meant to keep the device busy.
  constexpr unsigned kShortest = 10'000, kLongest = 1'000'000;
  using Clock = std::chrono::steady_clock;
  const auto length = std::chrono::nanoseconds(std::min(nanoseconds, kLongest));
  if (runningLoopBlock != nullptr) {
    if (nanoseconds >= kShortest)
      runningLoopBlock->sleepUntil(Clock::now() + length);
    return;
  }
  Thread &self = waitingAt(site);
  if (nanoseconds < kShortest)
    return self.block->yield(self);
  for (const auto end = Clock::now() + length; Clock::now() < end;)
    self.block->yield(self);
}

} // namespace v1
} // namespace cu2cpp
