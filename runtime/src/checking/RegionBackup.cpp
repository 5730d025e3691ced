// Copies a chunk aside before its first write, and copies the written words back.
#include "checking/RegionBackup.h"

#include <atomic>
#include <cstring>
#include <thread>

namespace cu2cpp::runtime::checker {

RegionBackup::RegionBackup(Region &region) : region_(region), states_(chunkCount()) {}

bool RegionBackup::claim(size_t chunk) {
  return (std::atomic_ref(states_[chunk]).fetch_or(kClaimed) & kClaimed) == 0;
}

void RegionBackup::save(size_t chunk) {
  std::call_once(hasPlanes_, [this] {
    oldBytes_ = Plane<std::byte>(region_.bytes);
    dirty_ = Plane<uint8_t>(region_.bytes / 4 + 1);
    if (region_.written() != nullptr)
      oldWritten_ = Plane<uint8_t>(region_.bytes / 4 + 1);
  });
  const std::atomic_ref state(states_[chunk]);
  if ((state.fetch_or(kSaving) & kSaving) != 0) {
    while ((state.load() & kSaved) == 0)
      std::this_thread::yield();
    return;
  }
  const size_t offset = chunk * kChunkBytes, size = std::min(kChunkBytes, region_.bytes - offset);
  std::memcpy(&oldBytes_[offset], pointerTo(region_.start + offset), size);
  if (region_.written() != nullptr)
    std::memcpy(&oldWritten_[offset / 4], region_.written() + offset / 4, (size + 3) / 4);
  state.fetch_or(kSaved);
}

void RegionBackup::restore() {
  for (size_t chunk = 0; chunk < chunkCount(); ++chunk) {
    if ((states_[chunk] & kSaved) == 0)
      continue;
    const size_t end = std::min((chunk + 1) * kChunkBytes, region_.bytes);
    for (size_t offset = chunk * kChunkBytes; offset < end; offset += 4) {
      if (dirty_[offset / 4] == 0)
        continue;
      std::memcpy(pointerTo(region_.start + offset), &oldBytes_[offset],
                  std::min<size_t>(4, end - offset));
      if (region_.written() != nullptr)
        region_.written()[offset / 4] = oldWritten_[offset / 4];
    }
  }
}

} // namespace cu2cpp::runtime::checker
