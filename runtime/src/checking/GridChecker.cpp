// Follows the blocks of a grid as they start, meet and end.
#include "checking/GridChecker.h"

#include "checking/Regions.h"
#include "launch/Grid.h"
#include "launch/ThreadOwned.h"

#include <cu2cpp/checking.h>

#include <cstdlib>

namespace cu2cpp::runtime::checker {
namespace {

Actor actorFor(const Launch &launch, const Operation &operation) {
  const LaunchShape &shape = launch.shape();
  return {.moment = operation.moment,
          .clock = operation.clock,
          .order = operation.order,
          .title = {},
          .kernel = &launch.kernel(),
          .shape = shape,
          .launchedAt =
              shape.site.file != nullptr ? lineIdOf(shape.site) : operation.calls.userLine(),
          .idCount = uint32_t(std::min<uint64_t>(shape.blockCount(), INT32_MAX))};
}

} // namespace

GridChecker::GridChecker(const Grid &grid, const Operation &operation)
    : arguments_(reinterpret_cast<uintptr_t>(grid.launch().arguments())),
      argumentBytes_(grid.launch().kernel().argumentBytes), launch_(grid.launch()),
      run_(actorFor(launch_, operation)), startStamp_(stampOf(run_.actor().firstId, 0)),
      shortcuts_(threadOwned<Shortcuts>()), recordsShared_(isOn(Check::SharedRace)),
      recordsGlobal_(isOn(Check::GlobalRace) || isOn(Check::StreamRace)) {
  const auto [first, last] = std::minmax({reinterpret_cast<uintptr_t>(&builtin::threadIdx),
                                          reinterpret_cast<uintptr_t>(&builtin::blockIdx),
                                          reinterpret_cast<uintptr_t>(&builtin::blockDim),
                                          reinterpret_cast<uintptr_t>(&builtin::gridDim)});
  builtins_ = first;
  builtinBytes_ = last + sizeof(uint3) - first;
  ++Regions::stamp;
}

GridChecker::~GridChecker() {
  settleOverwrite();
  for (auto &[block, state] : blocks_)
    state.profile.flush();
  shortcuts_.closeAll();
  ++Regions::stamp;
}

Finding &GridChecker::reportFor(const Thread &thread, Check check, LineId line, LineId otherLine) {
  Finding &finding = recordFinding(check, run_.actor().order,
                                   line != 0 ? line : lineIdOf(launch_.kernel().site), otherLine);
  if (finding.needsText())
    run_.actor().addContext(finding, stateOf(*thread.block).order.id, thread.rank);
  return finding;
}

Finding &GridChecker::report(Check check, LineId line, LineId otherLine) {
  return reportFor(*runningThread, check, line, otherLine);
}

void GridChecker::stalled() {
  settleOverwrite();
  shortcuts_.closeAll();
  WorldLock::giveTurn();
  ++Regions::stamp;
  run_.refresh();
}

void GridChecker::blockStarted(const Block &block, uint64_t linearIndex) {
  settleOverwrite();
  // The first block shows whether the kernel orders threads by any means but block barriers.
  settlesReads_ = maySettleReads_ && linearIndex != 0;
  shortcuts_.clearSharedFlags();
  BlockState &state = stateOf(block);
  if (blocks_.size() > 1)
    stopSettlingReads();
  const auto threads = unsigned(block.threads().size());
  ordering_.startBlock(state.order, run_.actor().firstId + ActorId(linearIndex), threads);
  if (std::exchange(state.hasAbsentReads, false))
    state.threads.clear();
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
  stopSettlingReads();
  if (!ordering_.hasFences())
    shortcuts_.closeAll();
  ordering_.fence(stateOf(*runningThread->block).order, runningThread->rank, scope);
}

void GridChecker::branch(bool taken, Caller caller, SiteId site) {
  if (checking::kProfiles)
    stateOf(*runningThread->block)
        .profile.add(BlockProfile::Event::Branch, site, userLineOf(caller), runningThread->rank,
                     taken ? 1 : 0, 1);
}

} // namespace cu2cpp::runtime::checker
