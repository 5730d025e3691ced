// Address space that is touched lazily and faults when code runs off its low end.
#pragma once

#include <cstddef>

namespace cu2cpp::runtime {

class GuardedMemory {
public:
  /// Throws std::bad_alloc if the system has no room.
  explicit GuardedMemory(size_t size);
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory &) = delete;
  GuardedMemory &operator=(const GuardedMemory &) = delete;

  std::byte *begin() const { return begin_; }
  size_t size() const { return size_; }
  size_t residentBytes() const;
  bool contains(const void *address) const { return offsetOf(address) < size_; }
  bool isInGuard(const void *address) const {
    return offsetOf(address) + kGuardBytes < kGuardBytes;
  }

private:
  /// A whole number of pages on every system.
  static constexpr size_t kGuardBytes = size_t(64) << 10;

  size_t offsetOf(const void *address) const {
    return reinterpret_cast<size_t>(address) - reinterpret_cast<size_t>(begin_);
  }

  std::byte *begin_;
  size_t size_;
  bool guarded_;
};

} // namespace cu2cpp::runtime
