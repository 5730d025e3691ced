// Decides which grids to run speculatively, and keeps their workers in step.
#include "checking/Speculation.h"

#include "checking/Lifetimes.h"
#include "checking/Operations.h"
#include "checking/World.h"
#include "execution/Grid.h"
#include "system/Immortal.h"

#include <cu2cpp/checking.h>
#include <cu2cpp/checking_marks.h>

#include <cstring>
#include <utility>

volatile bool cu2cpp::checking::stopsLoops = false;

namespace cu2cpp::runtime::checker {
namespace {

using namespace std::chrono_literals;

/// A smaller grid is usually checked in less time than it takes to bring workers to it.
constexpr uint64_t kFewestThreads = 2048;
/// Data that all blocks read has private records in each worker, which must not fill the memory.
constexpr size_t kMostPrivateBytes = size_t(1) << 30;

/// Whether the plugin has found that the kernel has no effect but those that the checker sees.
bool canBeUndone(const Kernel &kernel) {
  uint64_t prefix = 0;
  std::memcpy(&prefix, reinterpret_cast<const char *>(kernel.runThread) - sizeof prefix,
              sizeof prefix);
  return prefix == checking::kUndoablePrefix;
}

bool suitsSpeculation(const Launch &launch) {
  const LaunchShape &shape = launch.shape();
  // Workers find out about each other from the records that the checks of races keep.
  const bool keepsRecords = isOn(Check::GlobalRace) || isOn(Check::StreamRace);
  const bool blocksInteract = launch.kernel().mayWaitForBlocks || shape.cooperative;
  return keepsRecords && !blocksInteract && !checking::kProfiles &&
         shape.blockCount() >= kFewestThreads / shape.threadsPerBlock() &&
         canBeUndone(launch.kernel());
}

/// A kernel whose speculation has failed will probably fail again, so each failure doubles the
/// number of its launches that go straight to one core.
struct Backoff {
  uint64_t launchesToSkip = 0, nextPause = 1;
};

} // namespace

bool speculate(Grid &grid, void (*runOnAllCores)(Grid &)) {
  if (!suitsSpeculation(grid.launch()))
    return false;
  const WorldLock lock;
  Backoff &backoff = immortal<std::map<const Kernel *, Backoff>>()[&grid.launch().kernel()];
  if (backoff.launchesToSkip != 0) {
    --backoff.launchesToSkip;
    return false;
  }
  using Outcome = Speculation::Outcome;
  Outcome outcome = Outcome::WorthRetrying;
  while (outcome == Outcome::WorthRetrying) {
    ActorRun run(actorFor(grid, *runningOperation));
    // Private records would not show what the work of other streams has touched.
    if (!run.isAlone()) {
      run.withdraw();
      return false;
    }
    Speculation speculation(grid, std::move(run));
    runOnAllCores(grid);
    outcome = speculation.finish();
  }
  if (outcome == Outcome::Undone)
    backoff = {backoff.nextPause, 2 * backoff.nextPause};
  return outcome == Outcome::Stands;
}

Speculation::Speculation(Grid &grid, ActorRun run) : grid_(grid), run_(std::move(run)) {
  current = this;
  grid_.speculate(1);
}

Speculation::~Speculation() {
  current = nullptr;
  checking::stopsLoops = false;
}

bool Speculation::hasFailed() const { return grid_.status() != cudaSuccess; }

void Speculation::fail() {
  const std::lock_guard lock(mutex_);
  grid_.stopSpeculating();
  checking::stopsLoops = true;
  changed_.notify_all();
}

Speculation::Outcome Speculation::finish() {
  if (!hasFailed()) {
    std::map<FirstUse, Region *> inOrder;
    for (const auto &[region, touched] : touched_)
      inOrder[touched.firstUse] = region;
    for (const auto &[use, region] : inOrder)
      admitUse(*region, run_, use.line);
    return Outcome::Stands;
  }
  for (auto &[region, touched] : touched_)
    touched.backup.restore();
  run_.withdraw();
  grid_.startOver();
  if (!needsByteCells_)
    return Outcome::Undone;
  needsByteCells_->region->prepareCells(needsByteCells_->address, needsByteCells_->size);
  return Outcome::WorthRetrying;
}

RegionBackup &Speculation::backUp(Access access, FirstUse use) {
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = touched_.try_emplace(access.region, *access.region, use);
  if (isNew)
    access.region->prepareCells(access.address, access.size);
  entry->second.firstUse = std::min(entry->second.firstUse, use);
  return entry->second.backup;
}

void Speculation::noteBlocksEnded(uint64_t first, uint64_t end) {
  if (first == end)
    return;
  const std::lock_guard lock(mutex_);
  finishedRanges_[first] = end;
  while (const auto next = finishedRanges_.extract(firstUnfinished_))
    firstUnfinished_ = next.mapped();
  changed_.notify_all();
}

void Speculation::chooseClaims(Claims claims) {
  // Fewer would leave workers idle at the end, and more would share more chunks at their borders.
  constexpr uint64_t kLargeClaimsPerWorker = 8;
  const std::lock_guard lock(mutex_);
  if (claims <= claims_)
    return;
  claims_ = claims;
  const uint64_t large = grid_.blockCount() / (kLargeClaimsPerWorker * grid_.workers());
  grid_.speculate(claims == Claims::Single  ? 1
                  : claims == Claims::Large ? std::max<uint64_t>(large, 1)
                                            : grid_.blockCount());
}

SpeculativeWorker::SpeculativeWorker(Speculation &speculation) : speculation_(speculation) {
  active = this;
  const std::lock_guard lock(speculation_.mutex_);
  ++speculation_.workers_;
}

SpeculativeWorker::~SpeculativeWorker() {
  // A block that was stopped has not ended, but those that wait for it are told of the failure.
  if (!hasFailed())
    speculation_.noteBlocksEnded(firstBlock_, endBlock_);
  awaitOtherWorkers();
  for (const auto &[region, view] : views_)
    if (!hasFailed() && !view.merge(speculation_.run().actor()))
      fail();
  active = nullptr;
}

void SpeculativeWorker::awaitOtherWorkers() {
  // Another's block may never end, while a race that only the merge would show goes unreported.
  const Clock::duration patience = std::max<Clock::duration>(2s, 4 * (Clock::now() - start_));
  const auto haveAllEnded = [this] { return speculation_.haveAllEnded_; };
  std::unique_lock lock(speculation_.mutex_);
  if (--speculation_.workers_ == 0) {
    speculation_.haveAllEnded_ = true;
    speculation_.changed_.notify_all();
  }
  if (speculation_.changed_.wait_for(lock, patience, haveAllEnded))
    return;
  lock.unlock();
  fail();
}

void SpeculativeWorker::blockStarted(uint64_t linearIndex) {
  if (linearIndex != endBlock_)
    speculation_.noteBlocksEnded(std::exchange(firstBlock_, linearIndex), endBlock_);
  endBlock_ = linearIndex + 1;
  if (++blocksStarted_ == 2)
    speculation_.chooseClaims(Speculation::Claims::Large);
}

void SpeculativeWorker::awaitEarlierBlocks() {
  const auto mayGoOn = [this] {
    return speculation_.firstUnfinished_ == firstBlock_ || hasFailed();
  };
  if (!std::exchange(hasSeenAtomic_, true))
    speculation_.chooseClaims(Speculation::Claims::Single);
  if (mayGoOn())
    return;
  // The block before is usually about to end, sooner than a sleeping thread could be woken.
  constexpr auto kSpinBeforeSleep = 50us;
  const Clock::time_point start = Clock::now();
  while (!mayGoOn() && Clock::now() < start + kSpinBeforeSleep) {
  }
  if (!mayGoOn()) {
    std::unique_lock lock(speculation_.mutex_);
    speculation_.changed_.wait(lock, mayGoOn);
  }
  // Blocks with atomics all through them only take turns, which one worker does faster.
  constexpr auto kLongEnoughToJudge = 20ms;
  const Clock::time_point now = Clock::now();
  waited_ += now - start;
  const Clock::duration elapsed = now - start_, worked = elapsed - waited_;
  if (elapsed > kLongEnoughToJudge && worked * speculation_.grid_.workers() < elapsed * 1.2)
    speculation_.chooseClaims(Speculation::Claims::AllTheRest);
}

RegionView *SpeculativeWorker::prepare(Region &region, uintptr_t address, size_t size,
                                       AccessKind kind, LineId line) {
  // What a volatile access means depends on what other blocks have signalled.
  if (kind.manner == Manner::Volatile)
    fail();
  else if (kind.manner != Manner::Plain)
    awaitEarlierBlocks();
  if (hasFailed())
    return nullptr;
  const Speculation::Access access = {&region, address, size};
  auto found = views_.find(&region);
  if (found == views_.end())
    found =
        views_
            .try_emplace(&region, speculation_.backUp(access, {endBlock_ - 1, views_.size(), line}))
            .first;
  // The records cannot be moved while other workers use them.
  if (!region.hasCellsFor(address, size)) {
    fail();
    const std::lock_guard lock(speculation_.mutex_);
    speculation_.needsByteCells_ = access;
    return nullptr;
  }
  RegionView &view = found->second;
  if (const size_t taken = view.prepare(address, size, kind.writes);
      taken != 0 && (speculation_.privateBytes_ += taken) > kMostPrivateBytes)
    fail();
  return &view;
}

} // namespace cu2cpp::runtime::checker
