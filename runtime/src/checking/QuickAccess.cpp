// Decides which accesses may take a shortcut, or pass through a window.
#include "checking/GridChecker.h"

#include "checking/Inside.h"

namespace cu2cpp::runtime::checker {
namespace {

using checking::kLargestWindowAccess;
using checking::kWholeWord;

/// A window's sites have sizes up to the next power of two.
size_t windowLimit(const Region &region, size_t size) {
  return region.bytes + 1 - std::min(std::bit_ceil(size), region.bytes + 1);
}

bool isPlainReadOfWord(const Record &record) {
  return record.isWrite == 0 && record.is(Manner::Plain) && record.bytes == kWholeWord;
}

} // namespace

void GridChecker::openWindow(Region &region, size_t size, bool writes, SiteId site) {
  if (size > kLargestWindowAccess)
    return;
  const size_t limit = windowLimit(region, size);
  shortcuts_.openWindow(
      {region.start, region.written() == nullptr ? limit : 0, limit, region.written()}, size,
      writes, site);
}

bool GridChecker::staysOneWay(const Region &region, AccessKind kind) {
  const Traffic own = kind.manner != Manner::Plain ? Traffic::Mixed
                      : kind.writes                ? Traffic::Writes
                                                   : Traffic::Reads;
  Traffic &traffic = traffic_.try_emplace(&region, own).first->second;
  if (traffic != own && traffic != Traffic::Mixed) {
    traffic = Traffic::Mixed;
    shortcuts_.endOneWay(region);
  }
  return traffic != Traffic::Mixed;
}

void GridChecker::openShortcut(const CodePoint &point, Region &region, size_t size, AccessKind kind,
                               RegionView *view, bool isOneWay) {
  const Manner manner = kind.manner;
  const BlockState &block = stateOf(*runningThread->block);
  const bool isShared = region.kind == Region::Kind::Shared;
  const bool records = isShared ? recordsShared_ : recordsGlobal_;
  // The kernel of an algorithm has no line but that of its call.
  const LineId line = point.userLine != 0 ? point.userLine
                      : isAlgorithm_      ? run_.actor().launchedAt
                                          : 0;
  // Signals must see each access that may be a signal, but for a block's later atomics.
  if (overwrite_ || block.hasAbsentReads || ordering_.hasFences() || size > UINT8_MAX ||
      (size > 4 && size % 4 != 0) ||
      (manner != Manner::Plain &&
       (launch_.kernel().mayWaitForBlocks || (manner != Manner::Atomic && !isShared))) ||
      (records && (line == 0 || (!isShared && !run_.isAlone()))))
    return;
  using enum Shortcut::Form;
  shortcuts_.open({.pc = point.pc,
                   .start = region.start,
                   .limit = region.bytes - size + 1,
                   .block = runningThread->block,
                   .written = region.written(),
                   .records = records ? region.records() : nullptr,
                   .cellCount = region.cellCount(),
                   .view = view,
                   .chunks = view != nullptr ? view->chunks() : nullptr,
                   .dirty = view != nullptr && kind.writes ? view->dirtyWords() : nullptr,
                   .order = &block.order,
                   .pastBefore = isShared ? &block.order.barrierStamp : &startStamp_,
                   .region = &region,
                   .line = line,
                   .size = uint8_t(size),
                   .form = region.hasByteCells() ? ByteCells
                           : size == 4           ? OneWord
                                                 : WordCells,
                   .isIntrinsic = point.origin == CodePoint::Origin::Intrinsic,
                   .isOneWay = isOneWay},
                  manner != Manner::Plain && !isShared);
}

void GridChecker::settleReads(const Shortcut &shortcut, uintptr_t address, SiteId site) noexcept {
  Region &region = *shortcut.region;
  const bool isShared = region.kind == Region::Kind::Shared;
  const size_t first = (address - shortcut.start) / 4, end = first + shortcut.size / 4;
  for (size_t word = first; word < end; ++word) {
    const ChunkRecords records = shortcut.recordsAt<Shortcut::Form::WordCells>(4 * word);
    const auto [write, latest, earlier] = Region::Cell::at(records.first, records.stride);
    // Shared flags last until the next barrier, which would order two readers of one block.
    const bool areApart =
        isShared ? earlier.thread != latest.thread : earlier.actor != latest.actor;
    if (!areApart || earlier.stamp() < *shortcut.pastBefore || !isPlainReadOfWord(earlier) ||
        !run_.actor().owns(earlier.actor) || write.stamp() >= *shortcut.pastBefore ||
        (shortcut.written != nullptr && shortcut.written[word] != kWholeWord))
      return;
  }
  if (first == end || shortcut.size > kLargestWindowAccess)
    return;
  const Inside inside;
  uint8_t *flags = shortcut.view != nullptr ? shortcut.view->settledFlags() : region.settledFlags();
  for (size_t word = first; word < end; ++word)
    shortcuts_.settle(flags[word], isShared);
  shortcuts_.openWindow({region.start, 0, windowLimit(region, shortcut.size), flags}, shortcut.size,
                        false, site);
}

void GridChecker::stopSettlingReads() {
  maySettleReads_ = false;
  if (!std::exchange(settlesReads_, false))
    return;
  shortcuts_.closeAll();
  // Which reads went unrecorded would depend on the blocks that this worker happened to get.
  failSpeculation();
}

} // namespace cu2cpp::runtime::checker
