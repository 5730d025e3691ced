#include "execution/LoopBlock.h"

#include "execution/Grid.h"

namespace cu2cpp::runtime {

__thread LoopBlock *runningLoopBlock;

void LoopBlock::start(Grid &grid, uint64_t linearIndex) {
  grid_ = &grid;
  linearIndex_ = linearIndex;
  index_ = grid.blockIndex(linearIndex);
  isLive_ = true;
  spins_ = 0;
  wakeTime_.reset();
  shared_.prepare(grid);
}

Block::State LoopBlock::resume() {
  builtin::blockIdx = index_;
  shared_.makeCurrent();
  runningLoopBlock = this;
  scheduler_.switchTo(fiber_);
  runningLoopBlock = nullptr;
  return isLive_ ? Block::State::Spinning : Block::State::Finished;
}

void LoopBlock::runBlocks() {
  LoopBlock &self = *runningLoopBlock;
  for (;;) {
    self.grid_->runBlocks()(self.grid_->launch().arguments(), self.linearIndex_, 1);
    self.isLive_ = false;
    self.fiber_.switchTo(self.scheduler_);
  }
}

void LoopBlock::yield() {
  const uint3 thread = builtin::threadIdx;
  fiber_.switchTo(scheduler_);
  builtin::threadIdx = thread;
}

void LoopBlock::spin() {
  // Most waits are for a block on another core, and end in a few rounds.
  constexpr unsigned kSpinsInTurn = 16;
  if (++spins_ % kSpinsInTurn == 0)
    yield();
  for (const auto end = std::exchange(wakeTime_, {}); end && Clock::now() < *end;)
    yield();
}

void LoopBlock::waitAtGridBarrier(Site site) {
  for (const uint64_t phase = grid_->arriveAtBarrier(); !grid_->barrierHasOpened(phase); yield())
    if (grid_->barrierCanNeverOpen(phase))
      failLaunch("this wait can never end", "deadlock", site);
}

} // namespace cu2cpp::runtime
