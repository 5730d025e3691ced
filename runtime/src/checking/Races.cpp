// Finds the races within a grid, and says which fix each one needs.
#include "checking/GridChecker.h"

#include <cstring>

namespace cu2cpp::runtime::checker {

void GridChecker::checkRaces(Region &region, uintptr_t address, size_t size, Record access,
                             BlockState &block, const RegionView *view) {
  const bool isShared = region.kind == Region::Kind::Shared;
  const Actor &grid = run_.actor();
  const auto isOrdered = [&](const Record &other) {
    if (isShared ? other.actor != access.actor : !grid.owns(other.actor))
      return isShared || !run_.isConcurrent(other.actor);
    return ordering_.precedes(other, block.order, access.thread) &&
           (access.isAtomic() ||
            !signals_.lacksAcquireFence(other, {block.order, block.signals, access.thread}));
  };
  if (region.records() != nullptr && !region.hasCellsFor(address, size))
    shortcuts_.closeAll();
  const auto checkCell = [&](Region::Cell cell, unsigned bytes) {
    access.bytes = bytes;
    forEachConflict(cell, access, isOrdered, [&](const Record &other) {
      if (!run_.isRepeat(other, cell, access))
        onOverlap(access, other, region, address, size);
    });
    keepAccess(cell, access, isOrdered);
  };
  if (view != nullptr)
    view->forEachCell(address, size, checkCell);
  else
    region.forEachCell(address, size, checkCell);
}

void GridChecker::onOverlap(const Record &access, const Record &other, Region &region,
                            uintptr_t address, size_t size) {
  if (!run_.actor().owns(other.actor))
    return run_.meet(access, other, region, address, size);
  const bool areStrong = !access.is(Manner::Plain) && !other.is(Manner::Plain);
  const bool isShared = region.kind == Region::Kind::Shared;
  if (areStrong && !signals_.lacksAcquireFence(other, accessor()) &&
      !signals_.areInRace(access, other, accessor(), address, isShared))
    return;
  const Advice advice = adviceFor(access, other);
  if ((advice != Advice::WiderScope && !signals_.areVolatileData(access, other, address) &&
       ordering_.wasAcquired(other, address, stateOf(*runningThread->block).order,
                             access.thread)) ||
      (overwrite_ && overwrite_->address == address && access.isWrite != 0))
    return;
  const bool mayStoreTheSame = access.isWrite != 0 && other.isWrite != 0 &&
                               (access.manner == other.manner || areStrong) &&
                               advice != Advice::WiderScope;
  if (!mayStoreTheSame || size > sizeof(Overwrite::before))
    return reportRace(access, other, region, address, size, advice);
  shortcuts_.closeAll();
  overwrite_ = {access, other, &region, address, size, advice, {}};
  std::memcpy(overwrite_->before.data(), pointerTo(address), size);
}

GridChecker::Advice GridChecker::adviceFor(const Record &access, const Record &other) {
  const bool isSameBlock = access.actor == other.actor;
  if (other.time == Record::kPending)
    return Advice::AwaitCopy;
  if (!isSameBlock && !access.is(Manner::Plain) && !other.is(Manner::Plain) &&
      (access.is(Manner::BlockAtomic) || other.is(Manner::BlockAtomic)))
    return Advice::WiderScope;
  if (signals_.lacksAcquireFence(other, accessor()))
    return Advice::FenceAfterLock;
  // An atomic that no loop waits on announces data only to a thread that goes on to read it.
  if (signals_.lacksReleaseFence(other, accessor(), &Sightings::awaited) ||
      (access.isWrite == 0 && !isSameBlock &&
       signals_.lacksReleaseFence(other, accessor(), &Sightings::latest)))
    return Advice::Fence;
  if (signals_.lacksBarrierBeforeSignal(other, accessor()))
    return Advice::BarrierBeforeSignal;
  // No barrier can come between two runs of one statement that both write.
  if (!isSameBlock || (access.line == other.line && access.isWrite == other.isWrite))
    return Advice::Separate;
  return access.thread / kWarpSize == other.thread / kWarpSize ? Advice::WarpSync : Advice::Barrier;
}

void GridChecker::settleOverwrite() {
  if (const std::optional<Overwrite> write = std::exchange(overwrite_, std::nullopt);
      write && std::memcmp(write->before.data(), pointerTo(write->address), write->size) != 0)
    reportRace(write->access, write->other, *write->region, write->address, write->size,
               write->advice);
}

void GridChecker::reportRace(const Record &access, const Record &other, const Region &region,
                             uintptr_t address, size_t size, Advice advice) {
  constexpr size_t kMaxRacePoints = 96;
  stopSettlingReads();
  const Actor &grid = run_.actor();
  const Check check = region.kind == Region::Kind::Shared ? Check::SharedRace : Check::GlobalRace;
  Finding &finding = recordFinding(check, grid.order, access.line, other.line);
  constexpr std::array kFixes = {
      "put __syncwarp() between the accesses",
      "put __syncthreads() between the accesses",
      "use an atomic, or give each thread its own element; only the end of a kernel orders blocks",
      "put __syncthreads() before the fence and the atomic or flag by which one thread announces "
      "the work of its whole block",
      "put __threadfence() between the earlier access and the atomic or flag that announces it; "
      "neither volatile nor, across blocks, __threadfence_block() does that",
      "put __threadfence() right after taking the lock, as well as before releasing it",
      "use atomics of device scope, such as atomicAdd, where several blocks share the variable",
      "wait for the copy first, as with cp.async.wait_group or consumer_wait(), and then pass a "
      "barrier before using what other threads have copied; a buffer that is filled again also "
      "needs a barrier between its last use and the next copy"};
  finding.advise(unsigned(advice), kFixes.at(size_t(advice) - 1));
  const auto rankOf = [&](const Record &record) {
    return uint64_t(record.actor - grid.firstId) * grid.shape.threadsPerBlock() + record.thread;
  };
  if (finding.order == grid.order && finding.racePoints.size() < kMaxRacePoints) {
    const bool isAsFirst = finding.line == access.line;
    finding.racePoints.push_back({rankOf(isAsFirst ? access : other),
                                  rankOf(isAsFirst ? other : access), address - region.start});
  }
  if (!finding.needsText())
    return;
  const char *whose = access.actor != other.actor                             ? "block"
                      : access.thread / kWarpSize != other.thread / kWarpSize ? "warp"
                                                                              : "lane of the warp";
  finding.message = nameOf(access) + " of " + region.describe(address, size) + " races with " +
                    (advice == Advice::AwaitCopy ? "an asynchronous copy that nobody has waited for"
                                                 : (other.is(Manner::Atomic) ? "an " : "a ") +
                                                       nameOf(other) + " by another " + whose);
  grid.addContext(finding, access.actor, access.thread);
  finding.notes.insert(finding.notes.begin() + 1,
                       {LineId(other.line), "the other " + nameOf(other) + " is by " +
                                                grid.describe(other.actor, other.thread)});
  addOrigin(finding, region);
}

} // namespace cu2cpp::runtime::checker
