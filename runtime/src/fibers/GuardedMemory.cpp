// Maps and unmaps guarded memory.
#include "fibers/GuardedMemory.h"

#include <sys/mman.h>

#include <atomic>
#include <new>

namespace cu2cpp::runtime {
namespace {

/// A guard costs two of the 65,530 mappings that Linux allows a process by default. The memory of
/// a very large cooperative launch goes without, and then needs only one mapping in all.
constexpr int kMaxGuards = 20000;
std::atomic<int> guards;

} // namespace

GuardedMemory::GuardedMemory(size_t size) : size_(size), guarded_(guards < kMaxGuards) {
  void *mapping = mmap(nullptr, kGuardBytes + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED)
    throw std::bad_alloc();
  madvise(mapping, kGuardBytes + size, MADV_NOHUGEPAGE);
  begin_ = static_cast<std::byte *>(mapping) + kGuardBytes;
  if (guarded_) {
    mprotect(mapping, kGuardBytes, PROT_NONE);
    ++guards;
  }
}

GuardedMemory::~GuardedMemory() {
  munmap(begin_ - kGuardBytes, kGuardBytes + size_);
  if (guarded_)
    --guards;
}

} // namespace cu2cpp::runtime
