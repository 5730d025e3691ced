// A region's shadow memory, and the words for it in reports.
#include "checking/Region.h"

#include <sys/mman.h>

#include <cstring>
#include <utility>

namespace cu2cpp::runtime::checker {
namespace {

/// Unlikely as data, and as an index it stays within the checker's arena.
constexpr std::array<uint8_t, 4> kPattern = {0xA7, 0xD1, 0x5A, 0xCB};

uint8_t *bytesAt(uintptr_t address) {
  return reinterpret_cast<uint8_t *>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

void preferHugePages(void *start, size_t bytes) {
  constexpr size_t kWorthHugePages = size_t(2) << 20;
  if (bytes >= kWorthHugePages)
    madvise(start, bytes, MADV_HUGEPAGE);
}

std::string nameOf(const Record &access) {
  const char *manner = access.is(Manner::BlockAtomic) ? "block-scoped atomic "
                       : access.isAtomic()            ? "atomic "
                       : access.isVolatile()          ? "volatile "
                                                      : "";
  return std::string(manner) + (access.isWrite != 0 ? "write" : "read");
}

std::string Region::title() const {
  const std::string size = std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  if (!name.empty())
    return (kind == Kind::Shared ? "shared variable '" : "variable '") + name + "' (" + size + ')';
  const char *what = kind == Kind::Shared       ? "the dynamic shared memory"
                     : kind == Kind::DeviceHeap ? "a device heap block"
                     : kind == Kind::Managed    ? "a managed allocation"
                     : kind == Kind::Pinned     ? "a pinned allocation"
                                                : "a device allocation";
  return std::string(what) + " of " + size;
}

std::string Region::describe(uintptr_t address, size_t size) const {
  const auto offset = static_cast<long long>(address - start);
  const auto width = static_cast<long long>(size);
  constexpr long long kWidestElement = 64;
  if (size == 1)
    return "byte " + std::to_string(offset) + " of " + title();
  if (width <= kWidestElement && offset % width == 0)
    return std::to_string(size) + "-byte element " + std::to_string(offset / width) + " of " +
           title();
  return "bytes " + std::to_string(offset) + " to " + std::to_string(offset + width - 1) + " of " +
         title();
}

void Region::trackWrites() {
  // The pattern would give all of a huge allocation memory, though little of it may ever be used.
  constexpr size_t kLargestTracked = size_t(2) << 30;
  if (bytes > kLargestTracked)
    return;
  tracksWrites_ = true;
  written_ = Plane<uint8_t>(bytes / 4 + 1);
  if (kind == Kind::Shared)
    return;
  // An allocation has room after it for the rest of its last word.
  for (size_t offset = 0; offset < bytes; offset += kPattern.size())
    std::memcpy(bytesAt(start + offset), kPattern.data(), kPattern.size());
}

void Region::forgetWrites() {
  if (written_.data() != nullptr)
    std::fill_n(written_.data(), bytes / 4 + 1, 0);
}

void Region::markFilled(uintptr_t address, size_t size) {
  if (size == bytes)
    written_ = {};
  else
    markWritten(address, size);
}

const Region::UnsetCopy *Region::unsetCopyAt(uintptr_t address) const {
  const auto found =
      std::find_if(unsetCopies.rbegin(), unsetCopies.rend(), [&](const UnsetCopy &copy) {
        return address - start - copy.offset < copy.size;
      });
  return found != unsetCopies.rend() ? &*found : nullptr;
}

void Region::markCopied(uintptr_t address, const Region &from, const std::byte *source, size_t size,
                        LineId line) {
  if (!tracksWrites_)
    return;
  markFilled(address, size);
  bool isNoted = false;
  for (size_t at = -address % 4; at + 4 <= size; at += 4) {
    if (std::memcmp(source + at, kPattern.data(), kPattern.size()) != 0)
      continue;
    if (written_.data() == nullptr) {
      written_ = Plane<uint8_t>(bytes / 4 + 1);
      markWritten(start, bytes);
    }
    written_[(address - start + at) / 4] = 0;
    if (std::exchange(isNoted, true))
      continue;
    const UnsetCopy *earlier = from.unsetCopyAt(reinterpret_cast<uintptr_t>(source + at));
    UnsetCopy copy = {address - start, size, line,
                      earlier != nullptr ? earlier->originMadeAt : from.madeAt,
                      earlier != nullptr ? earlier->originTitle : from.title()};
    constexpr size_t kRememberedCopies = 64;
    if (unsetCopies.size() == kRememberedCopies)
      unsetCopies.erase(unsetCopies.begin());
    unsetCopies.push_back(std::move(copy));
  }
}

uint8_t *Region::settledFlags() {
  static_assert(kFlagGroup <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  if (settled_.data() == nullptr)
    settled_ = Plane<uint8_t>(bytes / 4 + kFlagGroup);
  return settled_.data();
}

bool Region::hasNoWrittenByte(size_t offset, size_t size) const {
  for (size_t at = offset; at < offset + size; ++at)
    if ((written_[at / 4] >> at % 4 & 1) != 0)
      return false;
  // One byte equals the pattern too easily, so look at whole words.
  for (size_t at = offset / 4 * 4; kind != Kind::Shared && at < (offset + size + 3) / 4 * 4; ++at)
    if ((written_[at / 4] >> at % 4 & 1) == 0 && *bytesAt(start + at) != kPattern[at % 4])
      return false;
  return true;
}

void Region::arrangeCells(bool forBytes) {
  const Plane<Record> words = std::move(records_);
  const size_t wordCount = cellCount_;
  if (forBytes && canSplitCells())
    cellShift_ = 0;
  cellCount_ = (bytes + 3) / 4 * (4 >> cellShift_);
  records_ = Plane<Record>(3 * cellCount_);
  for (size_t word = 0; word < 3 * wordCount; ++word)
    for (unsigned byte = 0; byte < 4; ++byte)
      if ((words[word].bytes >> byte & 1) != 0) {
        records_[4 * word + byte] = words[word];
        records_[4 * word + byte].bytes = 1;
      }
}

void Region::dropShadow() {
  written_ = {};
  settled_ = {};
  records_ = {};
  cellCount_ = 0;
}

} // namespace cu2cpp::runtime::checker
