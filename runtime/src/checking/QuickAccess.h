// The usual case of an access, in few instructions: it lies where the same instruction's last one
// did, and nothing is wrong with it. It leaves the records as keepAccess() would.
#pragma once

#include "checking/GridChecker.h"

namespace cu2cpp::runtime::checker {

/// With no fence in the grid and no other actor at work, this is all the order that there is.
[[gnu::always_inline]] inline bool
GridChecker::isPast(const Record &record, const Shortcut &shortcut, unsigned thread) const {
  if (record.stamp() < *shortcut.pastBefore) [[likely]]
    return true;
  return record.actor == shortcut.order->id
             ? Ordering::precedesInBlock(record, *shortcut.order, thread)
             : ordering_.precedesGridBarrier(record);
}

template <AccessKind Kind, bool IsOneWay>
[[gnu::always_inline]] inline GridChecker::Outcome
GridChecker::enterQuickly(const Shortcut &shortcut, Region::Cell cell, unsigned bytes,
                          unsigned thread) {
  constexpr bool kIsAtomic = Kind.manner == Manner::Atomic;
  Record &write = cell.write, &latest = cell.latest, &earlier = cell.earlier;
  // The next threads will most likely want the next cells, but jump about too much for the
  // processor to see it.
  constexpr size_t kAhead = 16;
  if constexpr (IsOneWay)
    __builtin_prefetch((Kind.writes ? &write : &latest) + kAhead);
  else
    for (const Record *plane : {&write, &latest, &earlier})
      __builtin_prefetch(plane + kAhead);
  const auto conflicts = [&](const Record &other) __attribute__((always_inline)) {
    return !isPast(other, shortcut, thread) && (other.bytes & bytes) != 0;
  };
  const auto keepIn = [&](Record &slot) __attribute__((always_inline)) {
    Record access = {ordering_.now(), shortcut.order->id, shortcut.line,        thread,
                     bytes,           Kind.writes,        uint32_t(Kind.manner)};
    if (bytes != 0xF && slot.stamp() == access.stamp() && slot.thread == thread)
      access.bytes |= slot.bytes;
    slot = access;
  };

  if ((Kind.writes || !IsOneWay) && conflicts(write)) [[unlikely]]
    return Outcome::Refused;
  if constexpr (Kind.writes && Kind.manner == Manner::Plain) {
    if (!IsOneWay && (conflicts(latest) || conflicts(earlier))) [[unlikely]]
      return Outcome::Refused;
    keepIn(write);
    return Outcome::Entered;
  }
  if (((latest.isWrite != Kind.writes || !latest.is(Kind.manner)) && latest.actor != 0) ||
      (!IsOneWay && (Kind.writes || earlier.isWrite != 0) &&
       !(kIsAtomic && earlier.is(Manner::Atomic)) && conflicts(earlier))) [[unlikely]]
    return Outcome::Refused;
  if (isPast(latest, shortcut, thread)) {
    keepIn(latest);
    return Outcome::Entered;
  }
  if (Kind.writes && !kIsAtomic)
    return Outcome::Refused;
  if constexpr (IsOneWay)
    __builtin_prefetch(&earlier + kAhead);
  if (Kind.writes > earlier.isWrite || isPast(earlier, shortcut, thread))
    earlier = latest;
  keepIn(latest);
  // Reads of global memory are settled only by those of two blocks.
  const bool isShared = shortcut.pastBefore != &startStamp_;
  return (!IsOneWay && isShared) || earlier.actor != shortcut.order->id
             ? Outcome::EnteredBesideOther
             : Outcome::Entered;
}

template <AccessKind Kind, Shortcut::Form Form, bool IsOneWay>
[[gnu::always_inline]] inline GridChecker::Outcome
GridChecker::accessQuickly(const Shortcut &shortcut, uintptr_t address) {
  const size_t size = Form == Shortcut::Form::OneWord ? 4 : shortcut.size;
  const size_t offset = address - shortcut.start;
  const Thread &thread = *runningThread;
  const bool isPartOfWord = size < 4;
  if (offset >= shortcut.limit || shortcut.block != thread.block ||
      (isPartOfWord ? offset % 4 + size > 4 : offset % 4 != 0)) [[unlikely]]
    return Outcome::Refused;
  const unsigned bytes = isPartOfWord ? ((1U << size) - 1) << offset % 4 : 0xF;
  const bool hasRecords = shortcut.records != nullptr;
  const ChunkRecords records = hasRecords ? shortcut.recordsAt<Form>(offset) : ChunkRecords();
  if (shortcut.chunks != nullptr) {
    if (records.first == nullptr ||
        (Kind.writes && (records.isSaved == 0 || shortcut.dirty == nullptr)) ||
        (Form != Shortcut::Form::OneWord && offset % kChunkBytes + size > kChunkBytes)) [[unlikely]]
      return Outcome::Refused;
    for (size_t at = offset; Kind.writes && at < offset + size; at += 4)
      shortcut.dirty[at / 4] = 1;
  }
  if (uint8_t *written = shortcut.written) {
    if (Kind.reads && (written[offset / 4] & bytes) == 0) [[unlikely]]
      return Outcome::Refused;
    for (size_t at = offset; Kind.writes && at < offset + size; at += 4)
      written[at / 4] = isPartOfWord ? written[at / 4] | bytes : bytes;
  }
  if (!hasRecords)
    return Outcome::Entered;

  Outcome outcome = Outcome::Entered;
  if constexpr (Form == Shortcut::Form::ByteCells) {
    for (size_t at = 0; at < size && outcome != Outcome::Refused; ++at)
      outcome = enterQuickly<Kind, IsOneWay>(
          shortcut, Region::Cell::at(records.first + at, records.stride), 1, thread.rank);
    return outcome == Outcome::Refused ? outcome : Outcome::Entered;
  }
  for (size_t at = 0; at < size && outcome != Outcome::Refused; at += 4)
    outcome = enterQuickly<Kind, IsOneWay>(
        shortcut, Region::Cell::at(records.first + at / 4, records.stride), bytes, thread.rank);
  return outcome;
}

} // namespace cu2cpp::runtime::checker
