// Runs one block of a lowered kernel that may wait for other blocks. The whole block has one fiber,
// so a wait sets all its threads aside; the translator has shown that none of them is waited for.
#pragma once

#include "execution/Block.h"

#include <chrono>

namespace cu2cpp::runtime {

class LoopBlock;

/// The one whose fiber is running on this OS thread, if any.
extern __attribute__((tls_model("initial-exec"))) __thread LoopBlock *runningLoopBlock;

/// A worker drives it as it does a Block.
class LoopBlock {
public:
  using Clock = std::chrono::steady_clock;

  /// `scheduler` is the fiber that calls resume().
  explicit LoopBlock(Fiber &scheduler) : scheduler_(scheduler) {}

  void start(Grid &grid, uint64_t linearIndex);
  /// Runs the block until it ends or waits. It reports a deadlock itself.
  Block::State resume();
  /// They all count as one.
  unsigned liveThreads() const { return isLive_ ? 1 : 0; }
  Fiber &fiber() { return fiber_; }

  // For the running block.
  /// Ends a round of a waiting loop.
  void spin();
  /// Makes the next spin() last until then, so that the block's threads sleep side by side.
  void sleepUntil(Clock::time_point end) { wakeTime_ = end; }
  void waitAtGridBarrier(Site site);

private:
  [[noreturn]] static void runBlocks();
  void yield();

  Fiber &scheduler_;
  Fiber fiber_{kBlockStackBytes + Block::kStackBytes, &runBlocks};
  SharedStorage shared_;
  Grid *grid_ = nullptr;
  uint64_t linearIndex_ = 0;
  uint3 index_ = {};
  bool isLive_ = false;
  unsigned spins_ = 0;
  std::optional<Clock::time_point> wakeTime_;
};

} // namespace cu2cpp::runtime
