// Follows the blocks of a grid as they start, meet and end.
#include "checking/GridChecker.h"

#include "checking/Ending.h"
#include "checking/Entry.h"
#include "checking/Operations.h"
#include "checking/Regions.h"
#include "execution/Failure.h"
#include "execution/Grid.h"
#include "system/ThreadOwned.h"

#include <cu2cpp/checking.h>

#include <cstdlib>

namespace cu2cpp::runtime::checker {

GridChecker::GridChecker(const Grid &grid)
    : lock_(grid.isSpeculative() ? std::nullopt : std::make_optional<WorldLock>()),
      arguments_(reinterpret_cast<uintptr_t>(grid.launch().arguments())),
      argumentBytes_(grid.launch().kernel().argumentBytes), launch_(grid.launch()),
      run_(grid.isSpeculative() ? Speculation::current->run()
                                : ActorRun(actorFor(grid, *runningOperation))),
      startStamp_(stampOf(run_.actor().firstId, 0)),
      signals_(ordering_, launch_.kernel().mayWaitForBlocks, launch_.shape().blockCount()),
      shortcuts_(threadOwned<Shortcuts>()), recordsShared_(isOn(Check::SharedRace)),
      recordsGlobal_(isOn(Check::GlobalRace) || isOn(Check::StreamRace)),
      isAlgorithm_(isInLibrary(launch_.kernel().site)) {
  const auto [first, last] = std::minmax({reinterpret_cast<uintptr_t>(&builtin::threadIdx),
                                          reinterpret_cast<uintptr_t>(&builtin::blockIdx),
                                          reinterpret_cast<uintptr_t>(&builtin::blockDim),
                                          reinterpret_cast<uintptr_t>(&builtin::gridDim)});
  builtins_ = first;
  builtinBytes_ = last + sizeof(uint3) - first;
  if (grid.isSpeculative()) {
    worker_.emplace(*Speculation::current);
    std::fegetenv(&floatingPoint_);
  }
}

GridChecker::~GridChecker() {
  // A failure has taken the block's shared memory with it.
  if (!worker_ || !worker_->hasFailed())
    settleOverwrite();
  for (auto &[block, state] : blocks_)
    state.profile.flush();
  shortcuts_.closeAll();
  // A thread that was stopped has not put these back.
  atomicTraits = 0;
  if (worker_)
    std::fesetenv(&floatingPoint_);
  worker_.reset();
  setAtWork(false);
}

bool GridChecker::failSpeculation() {
  if (worker_)
    worker_->fail();
  return worker_.has_value();
}

void GridChecker::stopIfSpeculationFailed() {
  if (!worker_ || !worker_->hasFailed())
    return;
  Inside::now = false;
  failLaunch("the speculation has failed", "speculation", {});
}

void GridChecker::setAtWork(bool isAtWork) {
  if (std::exchange(isAtWork_, isAtWork) != isAtWork)
    noteGridAtWork(isAtWork);
}

LineId GridChecker::lineOf(Caller caller) const {
  const LineId line = userLineOf(caller);
  return line == 0 && isAlgorithm_ ? run_.actor().launchedAt : line;
}

Finding &GridChecker::reportFor(const Thread &thread, Check check, LineId line, LineId otherLine) {
  Finding &finding = recordFinding(check, run_.actor().order,
                                   line != 0 ? line : lineIdOf(launch_.kernel().site), otherLine);
  hasFindings_ = hasFindings_ || !finding.isHidden;
  if (finding.needsText())
    run_.actor().addContext(finding, stateOf(*thread.block).order.id, thread.rank);
  return finding;
}

Finding &GridChecker::report(Check check, LineId line, LineId otherLine) {
  return reportFor(*runningThread, check, line, otherLine);
}

void GridChecker::threadFailed(const Failure &failure) {
  if (failSpeculation())
    return;
  settleOverwrite();
  // A fault usually follows a finding that names its cause.
  if (hasFindings_ && failure.condition == nullptr)
    return;
  const Actor &grid = run_.actor();
  Finding &finding =
      recordFinding(Check::FailedKernel, grid.order,
                    lineIdOf(failure.site.file != nullptr ? failure.site : launch_.kernel().site));
  if (!finding.needsText())
    return;
  finding.isPrintedByRuntime = true;
  finding.message = failure.condition != nullptr
                        ? std::string("assertion `") + failure.condition + "` failed"
                        : failure.message;
  grid.addLaunch(finding);
}

void GridChecker::stalled() {
  if (failSpeculation())
    return;
  setAtWork(false);
  settleOverwrite();
  shortcuts_.closeAll();
  WorldLock::giveTurn();
  ++Regions::stamp;
  run_.refresh();
}

void GridChecker::blockStarted(const Block &block, uint64_t linearIndex) {
  settleOverwrite();
  // The first block shows whether the kernel orders threads by any means but block barriers.
  settlesReads_ = std::exchange(hasStartedBlock_, true) && maySettleReads_;
  if (worker_)
    worker_->blockStarted(linearIndex);
  setAtWork(true);
  shortcuts_.endBlock();
  BlockState &state = stateOf(block);
  if (blocks_.size() > 1) {
    stopSettlingReads();
    failSpeculation();
  }
  const auto threads = unsigned(block.threads().size());
  ordering_.startBlock(state.order, run_.actor().firstId + ActorId(linearIndex), threads);
  if (state.hasAbsentReads || state.threadsNeedClearing)
    state.threads.clear();
  state.hasAbsentReads = state.threadsNeedClearing = false;
  state.boundCopies.clear();
  state.signals.threads.clear();
  state.signals.sightings = {};
  state.signals.isLast = linearIndex + 1 == launch_.shape().blockCount();
  state.threads.resize(threads);
  for (Region &region : state.shared)
    region.forgetWrites();
  state.profile.flush();
}

void GridChecker::blockMet(const Block &block, bool forGrid) {
  BlockState &state = stateOf(block);
  if (state.astray.thread != nullptr)
    reportDivergence(state);
  state.first.thread = state.astray.thread = nullptr;
  groupMet(block);
  if (forGrid) {
    stopSettlingReads();
    ordering_.gridBarrier(++gridArrivals_ % launch_.shape().blockCount() == 0);
  }
  state.profile.flush();
  if (std::exchange(state.hasAbsentReads, false))
    for (ThreadState &thread : state.threads)
      thread.received = thread.carried = {};
}

// A barrier among some warps counts for the whole block.
void GridChecker::groupMet(const Block &block) {
  shortcuts_.clearSharedFlags();
  ordering_.barrier(stateOf(block).order);
}

void GridChecker::fence(Scope scope) {
  failSpeculation();
  stopSettlingReads();
  if (!ordering_.hasFences())
    shortcuts_.closeAll();
  ordering_.fence(stateOf(*runningThread->block).order, runningThread->rank, scope);
  signals_.noteFence(accessor(), scope);
}

void GridChecker::changePollDepth(int change) { accessor().own().pollDepth += change; }

void GridChecker::locking(uintptr_t address) { signals_.noteLocking(accessor(), address); }

void GridChecker::branch(bool taken, Caller caller, SiteId site) {
  if (checking::kProfiles)
    stateOf(*runningThread->block)
        .profile.add(BlockProfile::Event::Branch, site, userLineOf(caller), runningThread->rank,
                     taken ? 1 : 0, 1);
}

} // namespace cu2cpp::runtime::checker
