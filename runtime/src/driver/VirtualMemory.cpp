// The driver API's virtual memory, on the system's own. A reservation is address space that allows
// no access, and physical memory is a file in memory that can be mapped there, more than once.
#include "device/Device.h"
#include "driver/Driver.h"
#include "errors/Handles.h"
#include "memory/Allocations.h"
#include "observer/Observer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <map>

using namespace cu2cpp::runtime;

namespace {

constexpr size_t kGranule = size_t(2) << 20;
constexpr int kReserved = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void *pointerTo(CUdeviceptr address) { return reinterpret_cast<void *>(address); }

/// Holds `bytes` that were taken from the device's, until its handle and its mappings are gone.
struct Physical {
  Physical(size_t bytes, const CUmemAllocationProp &properties)
      : file(memfd_create("cu2cpp", MFD_CLOEXEC)), bytes(bytes), properties(properties) {}
  Physical(const Physical &) = delete;
  Physical &operator=(const Physical &) = delete;
  ~Physical() {
    close(file);
    returnDeviceBytes(bytes);
  }

  int file;
  size_t bytes;
  CUmemAllocationProp properties;
};

auto &physicals() { return immortal<HandleTable<void *, Physical>>(); }

/// Ranges of addresses, from the start of each to its end.
using Ranges = std::map<CUdeviceptr, CUdeviceptr>;

bool overlaps(const Ranges &ranges, CUdeviceptr begin, CUdeviceptr end) {
  const auto after = ranges.lower_bound(end);
  return after != ranges.begin() && std::prev(after)->second > begin;
}

/// Where the run of neighbouring ranges ends that starts at `begin`, or `begin` if none starts
/// there.
CUdeviceptr endOfRun(const Ranges &ranges, CUdeviceptr begin) {
  for (auto range = ranges.find(begin); range != ranges.end() && range->first == begin; ++range)
    begin = range->second;
  return begin;
}

/// Whether [begin, end) lies in neighbouring ranges, with no gap.
bool covers(const Ranges &ranges, CUdeviceptr begin, CUdeviceptr end) {
  const auto after = ranges.upper_bound(begin);
  return after != ranges.begin() && endOfRun(ranges, std::prev(after)->first) >= end;
}

struct AddressSpace {
  /// Programs treat neighbouring mappings as one array, so the table of allocations gets each run.
  void publish() {
    Ranges current;
    for (auto run = mappings.begin(); run != mappings.end();)
      run = mappings.lower_bound(current[run->first] = endOfRun(mappings, run->first));
    for (const auto &[begin, end] : published)
      if (!current.contains(begin) || current[begin] != end)
        release(pointerTo(begin));
    for (const auto &[begin, end] : current) {
      const Allocation run{static_cast<std::byte *>(pointerTo(begin)), end - begin,
                           MemoryKind::Mapped, currentOwner()};
      if (adopt(run) && observer)
        observer->adopted(run, "memory from cuMemMap");
    }
    published = std::move(current);
  }

  std::mutex mutex;
  Ranges reservations, mappings, published;
  std::map<CUdeviceptr, std::shared_ptr<Physical>> mapped; ///< By the start of the mapping.
};

/// Runs `body(space, end)` for a range of whole granules.
template <class Body> CUresult withRange(CUdeviceptr address, size_t bytes, Body body) {
  return viaRuntime([&] {
    if (bytes == 0 || (address | bytes) % kGranule != 0 || address + bytes < address)
      return cudaErrorInvalidValue;
    auto &space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    return body(space, address + bytes);
  });
}

cudaError_t checkProperties(const CUmemAllocationProp *properties) {
  if (!properties || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
      properties->location.type == CU_MEM_LOCATION_TYPE_INVALID)
    return cudaErrorInvalidValue;
  return properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE
             ? checkDevice(properties->location.id)
             : cudaSuccess;
}

} // namespace

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags /*option*/) {
  return static_cast<CUresult>(properties ? answer(bytes, kGranule) : cudaErrorInvalidValue);
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags) {
  return withRange(wanted, bytes, [&](AddressSpace &space, CUdeviceptr /*end*/) {
    if (!address || flags != 0 || (alignment & (alignment - 1)) != 0)
      return cudaErrorInvalidValue;
    alignment = std::max(alignment, kGranule);
    void *start =
        wanted != 0 && wanted % alignment == 0
            ? mmap(pointerTo(wanted), bytes, PROT_NONE, kReserved | MAP_FIXED_NOREPLACE, -1, 0)
            : MAP_FAILED;
    if (start == MAP_FAILED) {
      // Takes more than is needed, and gives back what lies outside the aligned part.
      size_t left = bytes + alignment;
      void *const whole =
          left < bytes ? MAP_FAILED : mmap(nullptr, left, PROT_NONE, kReserved, -1, 0);
      if (whole == MAP_FAILED)
        return cudaErrorMemoryAllocation;
      std::align(alignment, bytes, start = whole, left);
      munmap(whole, bytes + alignment - left);
      munmap(static_cast<char *>(start) + bytes, left - bytes);
    }
    *address = reinterpret_cast<CUdeviceptr>(start);
    space.reservations[*address] = *address + bytes;
    return cudaSuccess;
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return withRange(address, bytes, [&](AddressSpace &space, CUdeviceptr end) {
    const auto found = space.reservations.find(address);
    if (found == space.reservations.end() || found->second != end ||
        overlaps(space.mappings, address, end))
      return cudaErrorInvalidValue;
    space.reservations.erase(found);
    munmap(pointerTo(address), bytes);
    return cudaSuccess;
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  return viaRuntime([&] {
    CU2CPP_TRY(checkProperties(properties));
    if (!handle || flags != 0 || bytes == 0 || bytes % kGranule != 0)
      return cudaErrorInvalidValue;
    if (!takeDeviceBytes(bytes))
      return cudaErrorMemoryAllocation;
    auto physical = std::make_shared<Physical>(bytes, *properties);
    if (ftruncate(physical->file, off_t(bytes)) != 0)
      return cudaErrorMemoryAllocation;
    *handle = reinterpret_cast<CUdeviceptr>(physicals().add(std::move(physical)));
    return cudaSuccess;
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return physicals().remove(pointerTo(handle)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
  const std::shared_ptr<Physical> physical = physicals().find(pointerTo(handle));
  return static_cast<CUresult>(physical ? answer(properties, physical->properties)
                                        : cudaErrorInvalidValue);
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return withRange(address, bytes, [&](AddressSpace &space, CUdeviceptr end) {
    const std::shared_ptr<Physical> physical = physicals().find(pointerTo(handle));
    if (!physical || flags != 0 || offset != 0 || bytes > physical->bytes ||
        !covers(space.reservations, address, end) || overlaps(space.mappings, address, end))
      return cudaErrorInvalidValue;
    if (mmap(pointerTo(address), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, physical->file, 0) ==
        MAP_FAILED)
      return cudaErrorMemoryAllocation;
    space.mappings[address] = end;
    space.mapped[address] = physical;
    space.publish();
    return cudaSuccess;
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  // Queued work may still use the memory, as it may that of cudaFree. A fault in it shows below.
  viaRuntime(cudaDeviceSynchronize);
  return withRange(address, bytes, [&](AddressSpace &space, CUdeviceptr end) {
    Ranges &mappings = space.mappings;
    if (!mappings.contains(address) || !covers(mappings, address, end) ||
        std::prev(mappings.lower_bound(end))->second != end)
      return cudaErrorInvalidValue;
    if (mmap(pointerTo(address), bytes, PROT_NONE, kReserved | MAP_FIXED, -1, 0) == MAP_FAILED)
      return cudaErrorMemoryAllocation;
    mappings.erase(mappings.find(address), mappings.lower_bound(end));
    space.mapped.erase(space.mapped.find(address), space.mapped.lower_bound(end));
    space.publish();
    return cudaSuccess;
  });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *list,
                        size_t count) {
  return withRange(address, bytes, [&](AddressSpace &space, CUdeviceptr end) {
    if (!list || count == 0 || !covers(space.mappings, address, end))
      return cudaErrorInvalidValue;
    // All devices share one address space, so each gets the most that any is given.
    int protection = PROT_NONE;
    for (size_t i = 0; i < count; ++i)
      protection |= list[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? PROT_READ | PROT_WRITE
                    : list[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READ    ? PROT_READ
                                                                        : PROT_NONE;
    return mprotect(pointerTo(address), bytes, protection) == 0 ? cudaSuccess
                                                                : cudaErrorMemoryAllocation;
  });
}
