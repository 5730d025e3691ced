// Our block collectives keep their data elsewhere. This holds the program to CUB's contract for
// TempStorage all the same: all threads pass the same one, and a barrier parts two uses of it.
#include "checking/GridChecker.h"

namespace cu2cpp::runtime::checker {

void GridChecker::touchStorage(uintptr_t storage, Caller caller) {
  // The threads of a collective do not race with each other, but do with the program's own use of
  // the same bytes, as through a union.
  access(storage, 1, {false, true, Manner::Atomic}, caller, SiteId(caller.pc));
}

void GridChecker::storageUseStarted(uintptr_t storage, checking::StorageUse::Kind kind,
                                    Caller caller) {
  ThreadState &state = stateOf(*runningThread);
  if (state.storageDepth++ != 0)
    return;
  const StorageUse previous =
      std::exchange(state.storageUse, {storage, kind, storage != 0 ? lineOf(caller) : LineId(0)});
  const StorageUse &use = state.storageUse;
  // A block of one warp needs no memory for most collectives.
  if (storage == 0 || launch_.shape().threadsPerBlock() <= kWarpSize) {
    state.storageUse = {};
    return;
  }
  if (isOnOwnStack(storage)) {
    state.storageUse.storage = 0;
    Finding &finding = report(Check::WrongMemorySpace, use.line);
    if (!finding.needsText())
      return;
    finding.message = "each thread passes its own TempStorage to a block collective, through which "
                      "the threads must exchange their values";
    if (state.storageCopiedAt != 0)
      finding.notes.push_back({state.storageCopiedAt, "the storage was copied here"});
    finding.advise(1, "declare the TempStorage __shared__, and take a reference to it, not a copy");
    return;
  }
  touchStorage(storage, caller);
  const bool areBothByWarp = kind == checking::StorageUse::kByEachWarp && kind == previous.kind;
  if (previous.storage != storage || areBothByWarp ||
      previous.lastBarrier != stateOf(*runningThread->block).order.barrierStamp)
    return;
  Finding &finding = report(Check::SharedRace, use.line, previous.line);
  if (!finding.needsText())
    return;
  finding.message = "a block collective reuses a TempStorage that slower threads may still be "
                    "using for the one before";
  finding.notes.push_back({previous.line, "the earlier use is here"});
  finding.advise(1, "put __syncthreads() between two uses of one TempStorage");
}

void GridChecker::storageUseEnded(Caller caller) {
  ThreadState &state = stateOf(*runningThread);
  StorageUse &use = state.storageUse;
  if (--state.storageDepth != 0 || use.storage == 0)
    return;
  use.lastBarrier = stateOf(*runningThread->block).order.barrierStamp;
  if (use.kind != checking::StorageUse::kByFirstThreadLast || runningThread->rank == 0)
    touchStorage(use.storage, caller);
}

void GridChecker::storageCopied(Caller caller) {
  stateOf(*runningThread).storageCopiedAt = lineOf(caller);
}

} // namespace cu2cpp::runtime::checker
