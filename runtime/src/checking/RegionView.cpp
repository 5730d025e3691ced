// Hands out the records of chunks, and merges the private ones so that the result does not depend
// on which worker ran which block.
#include "checking/RegionView.h"

#include <cstring>

namespace cu2cpp::runtime::checker {
namespace {

/// How a worker, or those that have merged before it, touched one word. A later value wins.
enum class Use { None, Atomic, Other };

Use useOf(Region::Cell cell, const Actor &grid) {
  Use use = Use::None;
  for (const Record *record : {&cell.write, &cell.latest, &cell.earlier})
    if (grid.owns(record->actor))
      use = std::max(use, record->is(Manner::Atomic) ? Use::Atomic : Use::Other);
  return use;
}

/// The read or atomic that one core would have left as the earlier record: the first, and a write
/// sooner than a read.
Record firstOf(Region::Cell cell, const Actor &grid) {
  return grid.owns(cell.earlier.actor) && cell.earlier.isWrite >= cell.latest.isWrite ? cell.earlier
                                                                                      : cell.latest;
}

void mergeCell(Region::Cell to, Region::Cell from, const Actor &grid) {
  if (grid.owns(from.write.actor))
    to.write = from.write;
  if (!grid.owns(from.latest.actor))
    return;
  if (!grid.owns(to.latest.actor)) {
    to.latest = from.latest;
    if (grid.owns(from.earlier.actor))
      to.earlier = from.earlier;
    return;
  }
  const Record ours = firstOf(to, grid), theirs = firstOf(from, grid);
  to.earlier = ours.actor < theirs.actor ? ours : theirs;
  if (to.latest.actor < from.latest.actor)
    to.latest = from.latest;
}

/// Several workers may merge at once.
std::mutex &mergeLockOf(uintptr_t chunkStart) {
  static std::array<std::mutex, 251> locks;
  return locks[chunkStart / kChunkBytes % locks.size()];
}

} // namespace

RegionView::RegionView(RegionBackup &backup)
    : backup_(backup), region_(backup.region()),
      cellsInChunk_(region_.hasByteCells() ? kChunkBytes : kChunkBytes / 4),
      chunks_(backup.chunkCount()) {}

size_t RegionView::prepare(uintptr_t address, size_t size, bool writes) {
  const size_t offset = address - region_.start, last = offset + size - 1;
  size_t taken = 0;
  for (size_t index = offset / kChunkBytes; index <= last / kChunkBytes; ++index) {
    ChunkRecords &chunk = chunks_[index];
    if (chunk.first == nullptr && backup_.claim(index)) {
      chunk = {region_.records() + index * cellsInChunk_, region_.cellCount(), 0};
    } else if (chunk.first == nullptr) {
      const size_t cells = std::min(cellsInChunk_, region_.cellCount() - index * cellsInChunk_);
      privateChunks_.push_back({index, std::vector<Record>(3 * cells)});
      chunk = {privateChunks_.back().records.data(), cells, 0};
      taken += 3 * cells * sizeof(Record);
    }
    if (writes && chunk.isSaved == 0) {
      backup_.save(index);
      chunk.isSaved = 1;
    }
  }
  if (writes)
    std::memset(dirtyWords() + offset / 4, 1, last / 4 - offset / 4 + 1);
  return taken;
}

uint8_t *RegionView::settledFlags() {
  if (settled_.data() == nullptr)
    settled_ = Plane<uint8_t>(region_.bytes / 4 + Region::kFlagGroup);
  return settled_.data();
}

bool RegionView::merge(const Actor &grid) const {
  return std::ranges::all_of(
      privateChunks_, [&](const PrivateChunk &chunk) { return mergeChunk(chunk.index, grid); });
}

bool RegionView::mergeChunk(size_t index, const Actor &grid) const {
  const std::lock_guard lock(mergeLockOf(region_.start + index * kChunkBytes));
  const ChunkRecords &chunk = chunks_[index];
  Record *common = region_.records() + index * cellsInChunk_;
  const auto ours = [&](size_t cell) { return Region::Cell::at(chunk.first + cell, chunk.stride); };
  const auto theirs = [&](size_t cell) {
    return Region::Cell::at(common + cell, region_.cellCount());
  };
  // Whole words are compared, since the flags of a word's written bytes are updated together.
  const size_t cellsInWord = region_.hasByteCells() ? 4 : 1;
  const uint8_t *dirty = dirtyWords();
  for (size_t first = 0, word = index * kChunkBytes / 4; first < chunk.stride;
       first += cellsInWord, ++word) {
    const bool isDirty = dirty != nullptr && dirty[word] != 0;
    Use own = Use::None, other = Use::None;
    for (size_t cell = first; cell < first + cellsInWord; ++cell) {
      if (isDirty) {
        own = std::max(own, useOf(ours(cell), grid));
        other = std::max(other, useOf(theirs(cell), grid));
      }
      mergeCell(theirs(cell), ours(cell), grid);
    }
    if (std::min(own, other) != Use::None && std::max(own, other) == Use::Other)
      return false;
  }
  return true;
}

} // namespace cu2cpp::runtime::checker
