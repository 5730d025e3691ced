// Chooses which thread of a block runs next, and implements its barriers.
#include "execution/Block.h"

#include "execution/Grid.h"
#include "execution/Worker.h"
#include "observer/Observer.h"

#include <algorithm>
#include <utility>

namespace cu2cpp::runtime {

__thread Thread *runningThread;

namespace {

/// A compare-and-swap loop usually ends in its first round or two. If it let others run each time,
/// they would all read the same old value and only one of them could succeed.
constexpr uint8_t kFreeSpins = 3;

Thread *takeReady(Warp &warp) {
  Thread *thread = &warp.threads[std::countr_zero(warp.ready)];
  warp.ready &= warp.ready - 1;
  return thread;
}

void makeCurrent(Thread &thread) {
  runningThread = &thread;
  builtin::threadIdx = thread.index;
}

} // namespace

void Block::arrangeThreads(dim3 size) {
  size_ = size;
  const unsigned count = size.x * size.y * size.z;
  threads_.resize(count);
  warps_.resize((count + kWarpSize - 1) / kWarpSize);
  uint3 index = {0, 0, 0};
  for (unsigned rank = 0; rank < count; ++rank) {
    threads_[rank] = {.block = this,
                      .warp = &warps_[rank / kWarpSize],
                      .index = index,
                      .bit = Lanes(1) << rank % kWarpSize,
                      .rank = uint16_t(rank)};
    if (++index.x == size.x)
      index = index.y + 1 == size.y ? uint3{0, 0, index.z + 1} : uint3{0, index.y + 1, index.z};
  }
  for (size_t number = 0; number < warps_.size(); ++number)
    warps_[number].threads = &threads_[number * kWarpSize];
}

void Block::start(Grid &grid, uint64_t linearIndex) {
  const Launch &launch = grid.launch();
  const dim3 size = launch.shape().block;
  if (size.x != size_.x || size.y != size_.y || size.z != size_.z)
    arrangeThreads(size);
  grid_ = &grid;
  runThread_ = launch.kernel().runThread;
  arguments_ = launch.arguments();
  index_ = grid.blockIndex(linearIndex);
  live_ = unsigned(threads_.size());
  for (Warp &warp : warps_)
    warp.live = ~Lanes(0);
  warps_.back().live >>= warps_.size() * kWarpSize - live_;
  for (Warp &warp : warps_)
    warp.ready = warp.live;
  usesNamedBarriers_ = false;
  shared_.prepare(grid);
  if (observer != nullptr) [[unlikely]]
    observer->blockStarted(*this, linearIndex);
}

Block::State Block::resume() {
  if (barrierIsForGrid_ && arrived_ == live_) {
    if (grid_->barrierCanNeverOpen(gridPhase_))
      return State::Deadlocked;
    if (!grid_->barrierHasOpened(gridPhase_))
      return State::AtGridBarrier;
    barrierIsForGrid_ = false;
    releaseAll();
  }
  builtin::blockIdx = index_;
  shared_.makeCurrent();
  for (Warp &warp : warps_)
    warp.ready |= std::exchange(warp.spinning, 0);

  do {
    if (Thread *first = takeNext(warps_.front()))
      enter(*first, scheduler_);
    runningThread = nullptr;
    if (live_ == 0)
      return State::Finished;
    if (std::ranges::any_of(warps_, &Warp::spinning))
      return State::Spinning;
    if (arrived_ == live_)
      return State::AtGridBarrier;
    if (hasAbandonedWork())
      break;
  } while (std::ranges::any_of(warps_, &Warp::completeMismatched));
  return State::Deadlocked;
}

inline Thread *Block::takeNext(Warp &warp) {
  return warp.ready != 0 ? takeReady(warp) : takeFromLaterWarp(warp);
}

[[gnu::noinline]] Thread *Block::takeFromLaterWarp(Warp &first) {
  Warp *warp = &first;
  do {
    if (warp->ready == 0 && warp->requesting != 0)
      warp->completeAllMatched();
    // With no lane ready, none can still catch up with those that wait to converge.
    if (warp->ready == 0 && warp->converging != 0)
      warp->reconverge();
    if (warp->ready != 0)
      return takeReady(*warp);
    warp = warp == &warps_.back() ? &warps_.front() : warp + 1;
  } while (warp != &first);
  return nullptr;
}

inline void Block::enter(Thread &next, Fiber &from) {
  if (next.fiber == nullptr)
    return enterNew(next, from);
  makeCurrent(next);
  from.switchTo(*next.fiber);
}

[[gnu::noinline]] void Block::enterNew(Thread &next, Fiber &from) {
  if (fibers_.empty() && !fibers_.grow()) {
    if (&from == &scheduler_)
      throw std::bad_alloc();
    abandonWork(outOfMemory());
  }
  next.fiber = &fibers_.take();
  makeCurrent(next);
  from.switchTo(*next.fiber);
}

inline void Block::suspend(Thread &self, Thread *next) {
  if (next == nullptr)
    self.fiber->switchTo(scheduler_);
  else if (next != &self)
    enter(*next, *self.fiber);
}

void Block::runThreads() {
  for (;;) {
    Thread *thread = runningThread;
    Block &block = *thread->block;
    Fiber &fiber = *thread->fiber;
    for (;;) {
      thread->freeSpins = kFreeSpins;
      block.runThread_(block.arguments_);
      thread = block.retire(*thread);
      if (thread == nullptr || thread->fiber != nullptr)
        break;
      thread->fiber = &fiber;
      makeCurrent(*thread);
    }
    block.fibers_.giveBack(fiber);
    if (thread == nullptr)
      fiber.switchTo(block.scheduler_);
    else
      block.enter(*thread, fiber);
  }
}

inline Thread *Block::retire(Thread &self) {
  Warp &warp = *self.warp;
  self.fiber = nullptr;
  warp.live &= ~self.bit;
  --live_;
  if (usesNamedBarriers_) [[unlikely]]
    for (unsigned id = 0; id < kNamedBarriers; ++id)
      if (namedBarriers_[id].expected == 0 && namedBarriers_[id].arrived == live_ && live_ != 0)
        releaseNamedBarrier(id);
  return arrived_ == live_ && live_ != 0 ? completeBarrier() : takeNext(warp);
}

void Block::releaseAll() {
  arrived_ = 0;
  countedVotes_ = std::exchange(votes_, 0);
  for (Warp &warp : warps_)
    warp.ready = warp.live;
}

Thread *Block::completeBarrier() {
  if (observer != nullptr) [[unlikely]]
    observer->blockMet(*this, barrierIsForGrid_);
  if (barrierIsForGrid_) {
    gridPhase_ = grid_->arriveAtBarrier();
    return nullptr;
  }
  releaseAll();
  return takeNext(warps_.front());
}

inline Thread *Block::arriveAtBarrier(Thread &self) {
  return ++arrived_ == live_ ? completeBarrier() : takeNext(*self.warp);
}

void Block::waitAtBarrier(Thread &self) { suspend(self, arriveAtBarrier(self)); }

int Block::countAtBarrier(Thread &self, bool vote) {
  votes_ += int(vote);
  waitAtBarrier(self);
  return countedVotes_;
}

void Block::waitAtGridBarrier(Thread &self) {
  barrierIsForGrid_ = true;
  waitAtBarrier(self);
}

void Block::waitAtNamedBarrier(Thread &self, unsigned id, unsigned threads) {
  usesNamedBarriers_ = true;
  self.namedBarrier = uint8_t(id % kNamedBarriers);
  self.warp->atNamedBarrier |= self.bit;
  NamedBarrier &barrier = namedBarriers_[self.namedBarrier];
  barrier.expected = uint16_t(threads);
  if (++barrier.arrived == (threads != 0 ? threads : live_))
    releaseNamedBarrier(self.namedBarrier);
  suspend(self, takeNext(*self.warp));
}

void Block::releaseNamedBarrier(unsigned id) {
  if (observer != nullptr) [[unlikely]]
    observer->groupMet(*this);
  namedBarriers_[id] = {};
  for (Warp &warp : warps_)
    forEachLane(warp.atNamedBarrier, [&](unsigned lane) {
      if (const Thread &thread = warp.threads[lane]; thread.namedBarrier == id) {
        warp.atNamedBarrier &= ~thread.bit;
        warp.ready |= thread.bit;
      }
    });
}

uint64_t Block::request(Thread &self, WarpRequest request, uint64_t value) {
  Warp &warp = *self.warp;
  const unsigned lane = self.rank % kWarpSize;
  warp.requests[lane] = request;
  warp.values[lane] = value;
  warp.requesting |= self.bit;
  // A call by a part of the warp waits, since lanes outside its mask may yet join it.
  if ((request.mask & warp.requesting & warp.live) == warp.live)
    warp.completeIfMatched(lane);
  suspend(self, takeNext(warp));
  return warp.values[lane];
}

Lanes Block::converge(Thread &self, unsigned position) {
  Warp &warp = *self.warp;
  const unsigned lane = self.rank % kWarpSize;
  CallPath &path = warp.paths[lane];
  path.positions[std::min(path.depth, CallPath::kMaxDepth)] = position;
  warp.converging |= self.bit;
  suspend(self, takeNext(warp));
  return Lanes(warp.values[lane]);
}

void Block::yield(Thread &self) {
  self.freeSpins = kFreeSpins;
  self.warp->spinning |= self.bit;
  suspend(self, takeNext(*self.warp));
}

} // namespace cu2cpp::runtime
