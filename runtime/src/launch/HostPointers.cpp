// Tells host memory from all else that a correct program may pass.
#include "launch/HostPointers.h"

#include "errors/Notices.h"
#include "execution/Launch.h"
#include "launch/Kernels.h"
#include "memory/Allocations.h"
#include "memory/DeviceHeap.h"
#include "observer/Observer.h"
#include "system/Segments.h"

#include <cu2cpp/unchecked.h>

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <span>

namespace cu2cpp::runtime {
namespace {

constexpr std::string_view kName = "host-pointer-on-device";

std::atomic<bool> deviceUsesNew = false, anyLaunchBefore = false;

bool isMapped(const char *pointer) {
  const auto offset = reinterpret_cast<uintptr_t>(pointer) % uintptr_t(sysconf(_SC_PAGESIZE));
  unsigned char isResident = 0;
  return mincore(const_cast<char *>(pointer - offset), 1, &isResident) == 0;
}

bool isOnOwnStack(const char *pointer) {
  thread_local const std::span<const char> stack = [] {
    void *start = nullptr;
    size_t bytes = 0;
    if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &start, &bytes);
      pthread_attr_destroy(&attributes);
    }
    return std::span(static_cast<const char *>(start), bytes);
  }();
  // With no limit, the main thread's stack is said to reach down to the heap.
  return pointer >= __builtin_frame_address(0) && pointer < stack.data() + stack.size();
}

/// A `new` that the translator could not redirect takes memory from the host's heap.
bool mayBeFromDeviceNew(const char *pointer) {
  return deviceUsesNew && anyLaunchBefore && !isOnOwnStack(pointer) &&
         segmentOf(pointer) == Segment::None;
}

/// The cheapest tests come first. Programs also pass the end of an array, a pointer that has been
/// shifted past a border, one that is never used, and an address that device code has taken.
/// Device code has functions and string literals too, which are read-only.
bool isHostMemory(const char *pointer) {
  return pointer != nullptr && allocationAround(pointer).end == 0 &&
         allocationAround(pointer - 1).end == 0 && !isNearAllocations(pointer) &&
         !isOnDeviceHeap(pointer) && isMapped(pointer) && segmentOf(pointer) != Segment::ReadOnly &&
         !mayBeFromDeviceNew(pointer);
}

} // namespace

void warnOfHostPointers(const Launch &launch) {
  // The checker reports the accesses themselves.
  if (isQuiet() || observer != nullptr)
    return;
  for (uint64_t left = pointerParameters(launch.function()); left != 0; left &= left - 1) {
    const int index = std::countr_zero(left);
    const char *pointer = nullptr;
    std::memcpy(static_cast<void *>(&pointer),
                launch.arguments() + launch.kernel().parameters[index].offset, sizeof pointer);
    if (isHostMemory(pointer) && isFirstAt(launch.site(), kName))
      say(diagnostic(launch.site(), "warning",
                     "argument " + std::to_string(index + 1) + " of kernel '" +
                         launch.kernel().name +
                         "' points to ordinary host memory, which works here but faults on most "
                         "GPUs; use cudaMalloc or cudaMallocManaged",
                     kName));
  }
  if (deviceUsesNew)
    anyLaunchBefore = true;
}

} // namespace cu2cpp::runtime

bool cu2cpp::v1::noteDeviceNew() { return runtime::deviceUsesNew = true; }
