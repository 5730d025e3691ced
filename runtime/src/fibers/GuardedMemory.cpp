// Maps and unmaps guarded memory.
#include "fibers/GuardedMemory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <new>
#include <vector>

namespace cu2cpp::runtime {
namespace {

/// A guard costs two of the 65,530 mappings that Linux allows a process by default. The memory of
/// a very large cooperative launch goes without, and then needs only one mapping in all.
constexpr int kMaxGuards = 20000;
std::atomic<int> guards;

/// Mappings lie side by side. An odd number of pages each spreads their ends over the TLB's sets.
size_t mappedBytes(size_t bytes) {
  const auto page = size_t(sysconf(_SC_PAGESIZE));
  return ((bytes + page - 1) / page | 1) * page;
}

} // namespace

GuardedMemory::GuardedMemory(size_t size) : size_(size), guarded_(guards < kMaxGuards) {
  void *mapping = mmap(nullptr, mappedBytes(kGuardBytes + size), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED)
    throw std::bad_alloc();
  madvise(mapping, mappedBytes(kGuardBytes + size), MADV_NOHUGEPAGE);
  begin_ = static_cast<std::byte *>(mapping) + kGuardBytes;
  if (guarded_) {
    mprotect(mapping, kGuardBytes, PROT_NONE);
    ++guards;
  }
}

size_t GuardedMemory::residentBytes() const {
  const auto page = size_t(sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> pages((size_ + page - 1) / page);
  mincore(begin_, size_, pages.data());
  return page *
         size_t(std::ranges::count_if(pages, [](unsigned char state) { return (state & 1) != 0; }));
}

GuardedMemory::~GuardedMemory() {
  munmap(begin_ - kGuardBytes, mappedBytes(kGuardBytes + size_));
  if (guarded_)
    --guards;
}

} // namespace cu2cpp::runtime
