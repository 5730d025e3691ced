#include "Plan/Interpreter/Memory.h"

#include <bit>
#include <cstring>

namespace cu2cpp::plan::interpreter {
namespace {

size_t slotOf(Address address) { return address >> 32 & 0xfff; }

} // namespace

Address addressOf(size_t region, size_t slot) {
  return uint64_t(region) << 44 | uint64_t(slot) << 32 | uint64_t(1) << 31;
}

uint64_t decode(const uint8_t *bytes, TypeKind kind, size_t size, bool isSigned) {
  uint64_t value = 0;
  std::memcpy(&value, bytes, size);
  if (kind == TypeKind::Float && size == sizeof(float))
    return std::bit_cast<uint64_t>(double(std::bit_cast<float>(uint32_t(value))));
  const size_t unused = 64 - 8 * size;
  return kind == TypeKind::Bool ? value & 1
         : isSigned             ? uint64_t(int64_t(value << unused) >> unused)
                                : value;
}

void encode(uint8_t *bytes, uint64_t value, TypeKind kind, size_t size) {
  if (kind == TypeKind::Float && size == sizeof(float))
    value = std::bit_cast<uint32_t>(float(std::bit_cast<double>(value)));
  std::memcpy(bytes, &value, size);
}

void RaceDetector::startBlock() { blockStart_ = lastBarrier_ = ++time_; }

bool RaceDetector::precedes(const Event &event, unsigned thread) const {
  if (event.time < blockStart_)
    return event.time == 0;
  return event.thread == thread || event.time < lastBarrier_ ||
         (event.thread / 32 == thread / 32 && event.time < lastWarpSync_[thread / 32]);
}

void RaceDetector::access(Address address, size_t size, unsigned thread, Kind kind,
                          uint8_t operation) {
  if (regions_.size() <= regionOf(address))
    regions_.resize(regionOf(address) + 1);
  std::vector<Shadow> &shadows = regions_[regionOf(address)];
  const size_t offset = offsetOf(address);
  if (shadows.size() < offset + size)
    shadows.resize(offset + size);
  const Event now{time_, uint16_t(thread), operation};
  for (size_t i = offset; i < offset + size; ++i) {
    Shadow &shadow = shadows[i];
    const bool commutes = kind == Commuting && shadow.write.operation == operation;
    const bool followsWrite = precedes(shadow.write, thread);
    if (!(followsWrite || commutes) ||
        (kind != Read && !(precedes(shadow.read, thread) && precedes(shadow.otherRead, thread))))
      throw Stop{"a race"};
    if (kind != Read) {
      // Of two that commute, the earlier is ordered against fewer of the accesses to come.
      shadow.write = followsWrite ? now : shadow.write;
      continue;
    }
    if (!precedes(shadow.read, thread) && precedes(shadow.otherRead, thread))
      shadow.otherRead = shadow.read;
    shadow.read = now;
  }
}

void Memory::reserve(size_t region, size_t bytes, size_t slots, uint8_t filler) {
  constexpr size_t kMostBytes = size_t(64) << 20;
  if (regions_.size() <= region)
    regions_.resize(region + 1);
  if (bytes == 0 || bytes * slots > kMostBytes)
    throw Stop{"an object of no size, or too large"};
  if (!has(region))
    regions_[region] = {std::vector<uint8_t>(bytes * slots, filler), bytes};
}

bool Memory::holds(Address address, size_t size) const {
  if (!has(regionOf(address)))
    return false;
  const Region &region = regions_[regionOf(address)];
  return offsetOf(address) >= 0 && offsetOf(address) + size <= region.slotBytes &&
         slotOf(address) * region.slotBytes < region.bytes.size();
}

uint8_t *Memory::at(Address address, size_t size) {
  if (!holds(address, size))
    throw Stop{"an access out of bounds"};
  Region &region = regions_[regionOf(address)];
  return region.bytes.data() + slotOf(address) * region.slotBytes + offsetOf(address);
}

std::optional<size_t> Memory::firstDifference(const Memory &other, size_t end) const {
  for (size_t region = 0; region < end; ++region)
    if (has(region) && other.has(region) && regions_[region].bytes != other.regions_[region].bytes)
      return region;
  return std::nullopt;
}

} // namespace cu2cpp::plan::interpreter
