// What the translator's checks and our headers' hints call.
#include "checking/Entry.h"
#include "checking/GraphNodes.h"
#include "checking/Regions.h"

#include <cu2cpp/checking.h>

using namespace cu2cpp::runtime::checker;
using cu2cpp::runtime::runningThread;

namespace cu2cpp {
inline namespace v1 {
namespace checking {

void reportIndex(long long index, size_t extent, const char *array) {
  tellRunningGrid<&GridChecker::badIndex>(index, extent, array, CALLER);
}

void reportWrappedIndex(long long exact, long long used) noexcept {
  tellRunningGrid<&GridChecker::wrappedIndex>(exact, used, CALLER);
}

void reportUnsetLocal(const UnsetRead *read, uintptr_t storedTo) noexcept {
  tellRunningGrid<&GridChecker::unsetLocalUsed>(read, storedTo, CALLER);
}

void noteLocalEnded(const void *start, size_t bytes) noexcept {
  if (runningThread != nullptr || Inside::now)
    return;
  const Inside inside;
  noteHostMemoryEnded(start, bytes, CALLER);
}

void stopLoop() noexcept { tellRunningGrid<&GridChecker::stopIfSpeculationFailed>(); }

void countBranch(bool taken) {
  const Caller caller = CALLER;
  tellRunningGrid<&GridChecker::branch>(taken, caller, SiteId(caller.pc));
}

void countBranchAt(bool taken, unsigned site) noexcept {
  tellRunningGrid<&GridChecker::branch>(taken, CALLER, site);
}

void noteShuffleUsed() { tellRunningGrid<&GridChecker::shuffleUsed>(); }

void checkVirtualCall(const volatile void *object) {
  tellRunningGrid<&GridChecker::virtualCall>(addressOf(object), CALLER);
}

LocalArray::LocalArray(const volatile void *start, size_t bytes, size_t spareBytes,
                       const char *name) {
  tellRunningGrid<&GridChecker::pushLocalArray>(addressOf(start), bytes, spareBytes, name);
}

LocalArray::~LocalArray() { tellRunningGrid<&GridChecker::popLocalArray>(); }

Polling::Polling() { tellRunningGrid<&GridChecker::changePollDepth>(1); }

Polling::~Polling() { tellRunningGrid<&GridChecker::changePollDepth>(-1); }

unsigned exchangeAtomicTraits(unsigned kept, unsigned added) noexcept {
  return std::exchange(atomicTraits, (atomicTraits & kept) | added);
}

void setDiscardsOldValue(bool discards) noexcept {
  tellRunningGrid<&GridChecker::setDiscardsOldValue>(discards);
}

void noteAsyncCopy(const void *to, size_t bytes, const volatile void *owner,
                   uint64_t phase) noexcept {
  tellRunningGrid<&GridChecker::asyncCopy>(addressOf(to), bytes, false, addressOf(owner), phase);
}

void noteAsyncSource(const void *from, size_t bytes, const volatile void *owner,
                     uint64_t phase) noexcept {
  tellRunningGrid<&GridChecker::asyncCopy>(addressOf(from), bytes, true, addressOf(owner), phase);
}

void checkHardwareCopy(const void *to, const void *from, size_t bytes) noexcept {
  tellRunningGrid<&GridChecker::hardwareCopy>(addressOf(to), addressOf(from), bytes, CALLER);
}

void commitCopies() noexcept { tellRunningGrid<&GridChecker::commitCopies>(); }

void awaitCopies(size_t groupsLeft) noexcept {
  tellRunningGrid<&GridChecker::awaitCopies>(groupsLeft);
}

void awaitOldestCopies() noexcept { tellRunningGrid<&GridChecker::awaitOldestCopies>(); }

void bindCopies(const volatile void *owner, uint64_t phase) noexcept {
  tellRunningGrid<&GridChecker::bindCopies>(addressOf(owner), phase);
}

void completeCopies(const volatile void *owner, uint64_t phase) noexcept {
  tellRunningGrid<&GridChecker::completeCopies>(addressOf(owner), phase);
}

void checkIsGlobal(const volatile void *address) noexcept {
  if (!Regions::isInArena(addressOf(address)))
    tellRunningGrid<&GridChecker::requireGlobal>(addressOf(address), CALLER);
}

StorageUse::StorageUse(const void *storage, Kind kind) noexcept {
  tellRunningGrid<&GridChecker::storageUseStarted>(addressOf(storage), kind, CALLER);
}

StorageUse::~StorageUse() { tellRunningGrid<&GridChecker::storageUseEnded>(CALLER); }

void noteStorageCopied() noexcept { tellRunningGrid<&GridChecker::storageCopied>(CALLER); }

} // namespace checking
} // namespace v1
} // namespace cu2cpp
