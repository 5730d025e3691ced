// Keeps the read and write of an asynchronous copy unordered with everything, until a wait
// completes it.
#include "checking/GridChecker.h"

namespace cu2cpp::runtime::checker {

void GridChecker::retimeCopy(const AsyncCopy &copy, uint32_t from, uint32_t to) {
  const ActorId block = stateOf(*runningThread->block).order.id;
  Region *region = regionHolding(copy.start, copy.bytes);
  if (region == nullptr || !region->hasCellsFor(copy.start, copy.bytes))
    return;
  const auto retime = [&](Record &record) {
    if (record.actor == block && record.thread == copy.thread && record.time == from)
      record.time = to;
  };
  const auto retimeCell = [&](Region::Cell cell, unsigned bytes) {
    if (!copy.isSource)
      return retime(cell.write);
    // A record with more bytes also stands for the thread's own reads beside the source.
    for (Record *read : {&cell.latest, &cell.earlier})
      if (read->isWrite == 0 && read->is(Manner::Plain) && read->bytes == bytes)
        retime(*read);
  };
  if (!worker_ || region->kind == Region::Kind::Shared)
    region->forEachCell(copy.start, copy.bytes, retimeCell);
  else if (const RegionView *view = worker_->prepare(*region, copy.start, copy.bytes, kRead, 0))
    view->forEachCell(copy.start, copy.bytes, retimeCell);
}

void GridChecker::asyncCopy(uintptr_t start, size_t bytes, bool isSource, uintptr_t owner,
                            uint64_t phase) {
  if (bytes == 0)
    return;
  ThreadState &state = stateOf(*runningThread);
  const AsyncCopy copy = {start,           bytes,
                          isSource,        runningThread->rank,
                          ordering_.now(), owner != 0 ? phase : state.committedGroups};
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
