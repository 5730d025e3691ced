// Keeps the write of an asynchronous copy unordered with everything, until a wait completes it.
#include "checking/GridChecker.h"

namespace cu2cpp::runtime::checker {

void GridChecker::retimeCopy(const AsyncCopy &copy, uint32_t from, uint32_t to) {
  const ActorId block = stateOf(*runningThread->block).order.id;
  Region *region = regionHolding(copy.start, copy.bytes);
  if (region == nullptr || (region->kind != Region::Kind::Shared && failSpeculation()) ||
      !region->hasCellsFor(copy.start, copy.bytes))
    return;
  region->forEachCell(copy.start, copy.bytes, [&](Region::Cell cell, unsigned) {
    if (cell.write.actor == block && cell.write.thread == copy.thread && cell.write.time == from)
      cell.write.time = to;
  });
}

void GridChecker::asyncCopy(uintptr_t to, size_t bytes, uintptr_t owner, uint64_t phase) {
  ThreadState &state = stateOf(*runningThread);
  const AsyncCopy copy = {to, bytes, runningThread->rank, ordering_.now(),
                          owner != 0 ? phase : state.committedGroups};
  retimeCopy(copy, copy.issuedAt, Record::kPending);
  BlockState &block = stateOf(*runningThread->block);
  block.threadsNeedClearing = true;
  (owner != 0 ? block.boundCopies[owner] : state.copies).push_back(copy);
}

void GridChecker::commitCopies() {
  stateOf(*runningThread->block).threadsNeedClearing = true;
  ++stateOf(*runningThread).committedGroups;
}

void GridChecker::awaitCopies(size_t groupsLeft) {
  ThreadState &state = stateOf(*runningThread);
  state.completedGroups = std::max(
      state.completedGroups, state.committedGroups - std::min(groupsLeft, state.committedGroups));
  // Only the waiting thread knows that they are done. Others must synchronise with it from here.
  std::erase_if(state.copies, [&](const AsyncCopy &copy) {
    if (copy.phase < state.completedGroups)
      retimeCopy(copy, Record::kPending, ordering_.now());
    return copy.phase < state.completedGroups;
  });
}

void GridChecker::awaitOldestCopies() {
  const ThreadState &state = stateOf(*runningThread);
  if (state.completedGroups < state.committedGroups)
    awaitCopies(state.committedGroups - state.completedGroups - 1);
}

void GridChecker::bindCopies(uintptr_t owner, uint64_t phase) {
  std::vector<AsyncCopy> &bound = stateOf(*runningThread->block).boundCopies[owner];
  // They also stay the thread's own, since either wait completes them.
  for (AsyncCopy copy : stateOf(*runningThread).copies) {
    copy.phase = phase;
    bound.push_back(copy);
  }
}

void GridChecker::completeCopies(uintptr_t owner, uint64_t phase) {
  BlockState &block = stateOf(*runningThread->block);
  const auto bound = block.boundCopies.find(owner);
  if (bound == block.boundCopies.end())
    return;
  // The barrier's own atomics order its waiters after what the copying thread did before arriving.
  for (const AsyncCopy &copy : bound->second)
    if (copy.phase < phase) {
      retimeCopy(copy, Record::kPending, copy.issuedAt);
      std::erase_if(block.threads[copy.thread].copies, [&](const AsyncCopy &own) {
        return own.start == copy.start && own.issuedAt == copy.issuedAt;
      });
    }
  std::erase_if(bound->second, [&](const AsyncCopy &copy) { return copy.phase < phase; });
}

} // namespace cu2cpp::runtime::checker
