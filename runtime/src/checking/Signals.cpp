// PTX lets volatile accesses overlap with each other and with atomics, and programs use that on
// purpose. So each rule here names a pattern in which the program plainly counts on an order.
#include "checking/Signals.h"

#include <cstring>
#include <utility>

namespace cu2cpp::runtime::checker {

namespace {

/// Whether the thread has just read the address atomically, or has heard from one that has.
bool hasSeen(Accessor by, uintptr_t address) {
  const Sighting ofBlock = by.signals.sightings.latest;
  return by.own().sightings.latest.address == address ||
         (ofBlock.address == address &&
          ofBlock.time < std::max(by.order.lastBarrier, by.order.lastWarpSync));
}

} // namespace

bool Signals::takesLastTicket(Accessor by, uintptr_t address, size_t size) const {
  uint32_t count = 0;
  if (!by.signals.isLast || blockCount_ == 1 || size != sizeof count)
    return false;
  std::memcpy(&count, pointerTo(address), sizeof count);
  return count == blockCount_ - 1;
}

Manner Signals::noteStrongAccess(Accessor by, uintptr_t address, size_t size, AccessKind kind,
                                 bool isShared) {
  if (isShared && !mayWait_)
    return kind.manner;
  ThreadSignals &own = by.own();
  if (own.pollDepth != 0)
    polled_.insert(address);
  const uint32_t now = kind.writes ? ordering_.tick() : ordering_.now();
  if (kind.reads && (own.pollDepth != 0 || kind.manner != Manner::Volatile)) {
    own.sightings.latest = by.signals.sightings.latest = {address, now};
    if (own.pollDepth != 0 || takesLastTicket(by, address, size))
      own.sightings.awaited = by.signals.sightings.awaited = {address, now};
  }
  // A grid that makes more than this is counting, and not signalling.
  constexpr size_t kMostSignals = size_t(1) << 18;
  if (kind.writes && signals_.size() < kMostSignals) {
    signals_[{address, by.order.id, by.thread}] = {now, now};
    signals_[{address, by.order.id, kWholeBlock}] = {now, by.order.lastBarrier};
  }
  if (kind.writes && by.order.threads[by.thread].fences[0].ownTime != 0)
    own.hasReleased = true;
  if (kind.manner != Manner::Volatile || kind.writes)
    return kind.manner;
  // A read under a lock must see the latest value. So must one by a thread that has handed its
  // data over, and has waited for nothing that would give it back.
  const bool isUnderLock = own.lock != 0 && own.previousTenure.block != 0;
  const bool hasHandedOver = mayWait_ && own.hasReleased && own.sightings.awaited.address == 0 &&
                             by.signals.sightings.awaited.address == 0;
  return isUnderLock || hasHandedOver ? Manner::Volatile : Manner::Peek;
}

void Signals::noteLocking(Accessor by, uintptr_t address) {
  if (!mayWait_)
    return;
  // One fence may serve several locks. Only the latest is followed, so the others count as fenced.
  if (Tenure *outer = tenureOf(by))
    outer->fence(Scope::Device, ordering_.now());
  ThreadSignals &own = by.own();
  own.lock = address;
  // A word that is taken only once is a claim, and has no previous holder to follow.
  own.previousTenure = std::exchange(tenures_[address], {by.order.id, by.thread, ordering_.tick()});
}

void Signals::noteFence(Accessor by, Scope scope) {
  if (Tenure *tenure = tenures_.empty() ? nullptr : tenureOf(by))
    tenure->fence(scope, ordering_.now());
}

Tenure *Signals::tenureOf(Accessor by) {
  ThreadSignals &own = by.own();
  if (own.lock == 0)
    return nullptr;
  if (Tenure &tenure = tenures_[own.lock];
      tenure.block == by.order.id && tenure.thread == by.thread)
    return &tenure;
  own.lock = 0; // Another thread has released it.
  return nullptr;
}

void Signals::noteAccessUnderLock(Accessor by, uintptr_t address, AccessKind kind) {
  Tenure *tenure = tenureOf(by);
  if (tenure == nullptr)
    return;
  if (address == by.own().lock && kind.writes && std::exchange(tenure->isTaken, true))
    by.own().lock = 0;
  // A lock taken for a whole block or warp may be fenced by another of its threads.
  if (const uint32_t met = std::max(by.order.lastBarrier, by.order.threads[by.thread].lastWarpSync);
      met > tenure->since)
    tenure->fence(Scope::Device, met);
}

bool Signals::isUnderUnfencedLock(const Record &record, Accessor by) const {
  const ThreadSignals &own = by.own();
  const Tenure &previous = own.previousTenure;
  if (own.lock == 0 || record.isAtomic() || record.actor != previous.block ||
      record.thread != previous.thread || record.time < previous.since ||
      ordering_.precedesGridBarrier(record))
    return false;
  const bool isSameBlock = record.actor == by.order.id;
  if (isSameBlock && Ordering::precedesInBlock(record, by.order, by.thread))
    return false;
  const auto scope = size_t(isSameBlock ? Scope::Block : Scope::Device);
  return record.time < previous.fencedAt[scope] ||
         ordering_.now() < tenures_.at(own.lock).fencedAt[scope];
}

bool Signals::isSignalled(const Record &record, Sighting sighting) const {
  return std::ranges::any_of(std::array{unsigned(record.thread), kWholeBlock}, [&](unsigned by) {
    const auto found = signals_.find({sighting.address, record.actor, by});
    return found != signals_.end() && record.time < found->second.follows &&
           found->second.time <= sighting.time;
  });
}

bool Signals::lacksReleaseFence(const Record &record, Accessor by,
                                Sighting Sightings::*which) const {
  const Sighting ofBlock = by.signals.sightings.*which;
  return isSignalled(record, by.own().sightings.*which) ||
         (ofBlock.time < by.order.lastBarrier && isSignalled(record, ofBlock));
}

bool Signals::lacksBarrierBeforeSignal(const Record &record, Accessor by) const {
  const uintptr_t flag = by.signals.sightings.awaited.address;
  return record.actor != by.order.id && signals_.contains({flag, record.actor, kWholeBlock}) &&
         !signals_.contains({flag, record.actor, record.thread});
}

bool Signals::areVolatileData(const Record &access, const Record &other, uintptr_t address) const {
  return mayWait_ && access.isVolatile() && other.isVolatile() && !polled_.contains(address);
}

bool Signals::areInRace(const Record &access, const Record &other, Accessor by, uintptr_t address,
                        bool isShared) const {
  if (access.actor != other.actor &&
      (access.is(Manner::BlockAtomic) || other.is(Manner::BlockAtomic)))
    return true;
  if ((access.isAtomic() && other.isAtomic()) || polled_.contains(address))
    return false;
  const bool bothWrite = access.isWrite != 0 && other.isWrite != 0;
  // A store may wipe out an update. That is meant where it opens a lock or resets a counter.
  if (access.isAtomic() || other.isAtomic())
    return bothWrite && !mayWait_ && !ordering_.hasFences() &&
           (access.isAtomic() || !hasSeen(by, address));
  // An update can be lost, or lanes count on moving in step.
  if (bothWrite || (isShared && !mayWait_))
    return true;
  const Record &read = access.isWrite != 0 ? other : access;
  return read.is(Manner::Volatile) ||
         (access.isWrite == 0 && lacksReleaseFence(other, by, &Sightings::awaited));
}

} // namespace cu2cpp::runtime::checker
