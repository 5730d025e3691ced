// What the workers of a speculation share about one region: who keeps each chunk's records, and
// the old contents of the chunks that have been written.
#pragma once

#include "checking/Region.h"

#include <mutex>

namespace cu2cpp::runtime::checker {

/// A speculation divides each region into chunks of this size.
constexpr size_t kChunkBytes = 1024;

/// Safe from any thread, except where a method says otherwise.
class RegionBackup {
public:
  explicit RegionBackup(Region &region);

  Region &region() const { return region_; }
  size_t chunkCount() const { return (region_.bytes + kChunkBytes - 1) / kChunkBytes; }

  /// Returns true to the first caller, who may then use the region's own records of the chunk.
  bool claim(size_t chunk);
  /// Must precede each worker's first write to the chunk.
  void save(size_t chunk);

  /// A flag for each word, which a writer must set. Null until a chunk has been saved.
  uint8_t *dirtyWords() const { return dirty_.data(); }

  /// Undoes the writes, once no worker is left. Other words stay as they are, since the host may
  /// have changed them by code that is not checked.
  void restore();

private:
  enum State : uint8_t { kClaimed = 1, kSaving = 2, kSaved = 4 };

  Region &region_;
  Plane<uint8_t> states_;
  std::once_flag hasPlanes_;
  Plane<std::byte> oldBytes_;
  Plane<uint8_t> oldWritten_, dirty_;
};

} // namespace cu2cpp::runtime::checker
