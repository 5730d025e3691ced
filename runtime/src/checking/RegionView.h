// One worker's records of one region during a speculation. The first worker to touch a chunk uses
// the region's own records. Any other keeps a private set, so that no access needs a lock, and
// merges it in at the end. Races between workers come to light in that merge.
#pragma once

#include "checking/Actors.h"
#include "checking/RegionBackup.h"

namespace cu2cpp::runtime::checker {

/// Where a worker keeps the records of one chunk.
struct ChunkRecords {
  Record *first;      ///< Null until the worker touches the chunk.
  size_t stride : 63; ///< From a cell's record in one plane to that in the next.
  size_t isSaved : 1;
};

class RegionView {
public:
  explicit RegionView(RegionBackup &backup);

  /// Must precede each access that takes no shortcut. Returns how many bytes it took for records.
  size_t prepare(uintptr_t address, size_t size, bool writes);

  /// As Region::forEachCell(), for a range that has been prepared.
  template <class Visit> void forEachCell(uintptr_t address, size_t size, Visit visit) const {
    region_.forEachCellIndex(address, size, [&](size_t index, unsigned touched) {
      const ChunkRecords &chunk = chunks_[index / cellsInChunk_];
      visit(Region::Cell::at(chunk.first + index % cellsInChunk_, chunk.stride), touched);
    });
  }

  const ChunkRecords *chunks() const { return chunks_.data(); }
  uint8_t *dirtyWords() const { return backup_.dirtyWords(); }
  /// As Region::settledFlags(), for this worker alone.
  uint8_t *settledFlags();

  /// Once every worker has run its blocks, adds the private records to the region's. Returns false
  /// if two workers have touched one word in ways that do not commute.
  bool merge(const Actor &grid) const;

private:
  struct PrivateChunk {
    size_t index;
    std::vector<Record> records;
  };

  bool mergeChunk(size_t index, const Actor &grid) const;

  RegionBackup &backup_;
  Region &region_;
  size_t cellsInChunk_;
  Plane<ChunkRecords> chunks_;
  Plane<uint8_t> settled_;
  std::vector<PrivateChunk> privateChunks_;
};

} // namespace cu2cpp::runtime::checker
