// The calls that allocate, free and describe linear memory.
#include "checking/Observer.h"
#include "device/Device.h"
#include "graphs/Capture.h"
#include "memory/Allocations.h"
#include "memory/Heap.h"
#include "memory/Pools.h"
#include "streams/Stream.h"

#include <algorithm>
#include <initializer_list>

using namespace cu2cpp::runtime;

namespace {

cudaError_t allocateForProgram(void **pointer, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  return apiCall([&] {
    CU2CPP_TRY(refuseUnsafeDuringCapture());
    return allocate(pointer, bytes, kind, flags);
  });
}

/// Ends an allocation of one of these kinds, once no queued work can be using it.
cudaError_t releaseForProgram(void *pointer, std::initializer_list<MemoryKind> kinds) {
  const auto allocation = findAllocation(pointer);
  if (!allocation || allocation->start != pointer ||
      std::ranges::count(kinds, allocation->kind) == 0) {
    if (observer)
      observer->releaseRefused(pointer,
                               *kinds.begin() == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree");
    return cudaErrorInvalidValue;
  }
  CU2CPP_TRY(refuseUnsafeDuringCapture());
  for (int device = 0; device < deviceCount(); ++device)
    CU2CPP_TRY(synchronizeDevice(device));
  if (allocation->kind == MemoryKind::Pooled || allocation->kind == MemoryKind::Graph)
    return freeStreamOrdered(pointer);
  return release(pointer) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t findHostAllocation(const void *pointer, Allocation &allocation) {
  const auto found = findAllocation(pointer);
  if (!found || found->type() != cudaMemoryTypeHost)
    return cudaErrorInvalidValue;
  allocation = *found;
  return cudaSuccess;
}

/// All memory is equally near, so advice on managed memory is checked and needs no action.
cudaError_t checkManaged(const void *pointer, size_t bytes) {
  const auto allocation = findAllocation(pointer);
  const bool valid = allocation && allocation->type() == cudaMemoryTypeManaged &&
                     allocation->holds(pointer, bytes);
  return valid ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t checkLocation(const cudaMemLocation &location) {
  if (location.type == cudaMemLocationTypeDevice)
    return checkDevice(location.id);
  const bool onHost = location.type >= cudaMemLocationTypeHost &&
                      location.type <= cudaMemLocationTypeHostNumaCurrent;
  return onHost ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  return allocateForProgram(pointer, bytes, MemoryKind::Device);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return report(cudaErrorInvalidValue);
  return allocateForProgram(pointer, bytes, MemoryKind::Managed, flags);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t rowBytes, size_t rows) {
  CU2CPP_TRY(report(answer(pitch, roundUp(rowBytes, Heap::kAlignment))));
  size_t bytes = 0;
  if (*pitch < rowBytes || __builtin_mul_overflow(*pitch, rows, &bytes))
    return report(cudaErrorMemoryAllocation);
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  CU2CPP_TRY(report(answer(pointer, make_cudaPitchedPtr(nullptr, 0, extent.width, extent.height))));
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
    return report(cudaErrorMemoryAllocation);
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaFree(void *pointer) {
  using enum MemoryKind;
  return apiCall([&] {
    return pointer ? releaseForProgram(pointer, {Device, Managed, Pooled, Graph}) : cudaSuccess;
  });
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  if ((flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) != 0)
    return report(cudaErrorInvalidValue);
  return allocateForProgram(pointer, bytes, MemoryKind::Pinned, flags);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *pointer) {
  return apiCall(
      [&] { return pointer ? releaseForProgram(pointer, {MemoryKind::Pinned}) : cudaSuccess; });
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return apiCall([&] {
    constexpr unsigned kKnown = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    const auto known = findAllocation(pointer);
    if (!pointer || bytes == 0 || (flags & ~kKnown) != 0 ||
        (known && known->kind != MemoryKind::Registered))
      return cudaErrorInvalidValue;
    const bool adopted = adopt(
        {static_cast<std::byte *>(pointer), bytes, MemoryKind::Registered, currentDevice(), flags});
    if (adopted && observer)
      observer->adopted(*findAllocation(pointer), nullptr);
    return adopted ? cudaSuccess : cudaErrorHostMemoryAlreadyRegistered;
  });
}

cudaError_t cudaHostUnregister(void *pointer) {
  return apiCall([&] {
    if (pointer && !findAllocation(pointer))
      return cudaErrorHostMemoryNotRegistered;
    return releaseForProgram(pointer, {MemoryKind::Registered});
  });
}

cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *hostPointer, unsigned flags) {
  return apiCall([&] {
    Allocation allocation;
    CU2CPP_TRY(findHostAllocation(hostPointer, allocation));
    return flags == 0 ? answer(devicePointer, hostPointer) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
  return apiCall([&] {
    Allocation allocation;
    CU2CPP_TRY(findHostAllocation(pointer, allocation));
    return answer(flags, allocation.flags | cudaHostAllocMapped);
  });
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  return apiCall([&] {
    if (freeBytes)
      *freeBytes = freeDeviceBytes();
    if (totalBytes)
      *totalBytes = deviceMemoryBytes();
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  auto *address = const_cast<void *>(pointer);
  cudaPointerAttributes result = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr,
                                  address};
  if (const auto allocation = findAllocation(pointer)) {
    const cudaMemoryType type = allocation->type();
    result = {type, allocation->device, address, type == cudaMemoryTypeDevice ? nullptr : address};
  }
  return report(answer(attributes, result));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return apiCall([&] {
    if (bytes == 0 || advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
      return cudaErrorInvalidValue;
    CU2CPP_TRY(checkManaged(pointer, bytes));
    const bool needsLocation =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return needsLocation ? checkLocation(location) : cudaSuccess;
  });
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &) {
    CU2CPP_TRY(checkManaged(pointer, bytes));
    return bytes == 0 || flags != 0 ? cudaErrorInvalidValue : checkLocation(location);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags) {
  return streamCall(stream, [&](const StreamPtr &) {
    const bool known =
        flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle;
    return known ? checkManaged(pointer, bytes) : cudaErrorInvalidValue;
  });
}
