// A kernel takes a lock and then counts the grids, and a new grid counts itself and then looks at
// the locks. All four are sequentially consistent, so at least one of the two sees the other.
#include "execution/RunLocks.h"

#include <cu2cpp/lowered/run_locks.h>

#include <array>
#include <atomic>
#include <thread>

namespace cu2cpp::runtime {
namespace {

struct alignas(64) Lock {
  std::atomic<bool> isHeld;

  void awaitRelease() const {
    // A holder needs about this long, unless it has lost its core.
    constexpr unsigned kLooksBeforeYield = 2000;
    for (unsigned looks = 0; isHeld; ++looks)
      if (looks > kLooksBeforeYield)
        std::this_thread::yield();
  }
};

/// A prime number of them, so that the rows of a table spread over all.
constinit std::array<Lock, 251> locks = {};
alignas(64) constinit std::atomic<unsigned> runningGrids = 0;
constinit std::atomic<bool> locksAreInUse = false;

Lock &lockFor(const void *address) {
  return locks[reinterpret_cast<uintptr_t>(address) / kLockedBytes % locks.size()];
}

} // namespace

CountedGrid::CountedGrid() {
  if (++runningGrids > 1 && locksAreInUse)
    for (const Lock &lock : locks)
      lock.awaitRelease();
}

CountedGrid::~CountedGrid() { --runningGrids; }

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

bool cu2cpp::v1::lockBytes(void *address) {
  // A bad address must end the kernel here, where no lock would be left held.
  unsigned char &byte = *static_cast<unsigned char *>(address), zero = 0;
  std::atomic_ref(byte).compare_exchange_strong(zero, 0);
  if (!locksAreInUse)
    locksAreInUse = true;
  Lock &lock = lockFor(address);
  while (lock.isHeld.exchange(true))
    lock.awaitRelease();
  return runningGrids == 1;
}

void cu2cpp::v1::unlockBytes(void *address) {
  lockFor(address).isHeld.store(false, std::memory_order_release);
}
