// Tells host memory from all else that a correct program may pass.
#include "notices/HostPointers.h"

#include "checking/Observer.h"
#include "launch/DeviceServices.h"
#include "launch/Kernels.h"
#include "launch/Launch.h"
#include "memory/Allocations.h"
#include "notices/Notices.h"

#include <cu2cpp/unchecked.h>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <span>

namespace cu2cpp::runtime {
namespace {

constexpr std::string_view kName = "host-pointer-on-device";

std::atomic<bool> deviceUsesNew = false;

bool isMapped(const char *pointer) {
  const auto offset = reinterpret_cast<uintptr_t>(pointer) % uintptr_t(sysconf(_SC_PAGESIZE));
  unsigned char isResident = 0;
  return mincore(const_cast<char *>(pointer - offset), 1, &isResident) == 0;
}

/// Functions and string literals, which device code has too.
bool isReadOnly(const void *pointer) {
  const auto search = [](dl_phdr_info *object, size_t, void *sought) {
    for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0 &&
          reinterpret_cast<uintptr_t>(sought) - object->dlpi_addr - segment.p_vaddr <
              segment.p_memsz)
        return 1;
    return 0;
  };
  return dl_iterate_phdr(search, const_cast<void *>(pointer)) != 0;
}

/// The cheapest tests come first. Programs also pass the end of an array, a pointer that has been
/// shifted past a border, one that is never used, and an address that device code has taken.
bool isHostMemory(const char *pointer) {
  return pointer != nullptr && allocationAround(pointer).end == 0 &&
         allocationAround(pointer - 1).end == 0 && !isNearAllocations(pointer) &&
         !isOnDeviceHeap(pointer) && isMapped(pointer) && !isReadOnly(pointer);
}

} // namespace

void warnOfHostPointers(const Launch &launch) {
  // The checker reports the accesses themselves.
  if (isQuiet() || observer != nullptr || deviceUsesNew)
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
}

} // namespace cu2cpp::runtime

bool cu2cpp::v1::noteDeviceNew() { return runtime::deviceUsesNew = true; }
