// The driver API's questions and hints about pointers.
#include "driver/Driver.h"
#include "memory/Allocations.h"

using namespace cu2cpp::runtime;

namespace {

template <class T> cudaError_t give(void *out, T value) {
  return answer(static_cast<T *>(out), value);
}

cudaError_t readAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  const std::optional<Allocation> found = findAllocation(reinterpret_cast<void *>(address));
  if (!found)
    return cudaErrorInvalidValue;
  const cudaMemoryType type = found->type();
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return static_cast<cudaError_t>(cuCtxGetCurrent(static_cast<CUcontext *>(value)));
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return give(value, type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return give(value, address);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return type == cudaMemoryTypeDevice ? cudaErrorInvalidValue : give(value, address);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return give<unsigned>(value, type == cudaMemoryTypeManaged);
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return give(value, found->owner.device);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    return give(value, found->start);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    return give(value, found->bytes);
  default:
    return unsupported("this attribute of a pointer");
  }
}

cudaMemLocation forRuntime(CUmemLocation location) {
  return {static_cast<cudaMemLocationType>(location.type), location.id};
}

} // namespace

CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                     CUmemLocation location) {
  return viaRuntime([&] {
    return cudaMemAdvise(reinterpret_cast<void *>(address), bytes,
                         static_cast<cudaMemoryAdvise>(advice), forRuntime(location));
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location,
                            unsigned flags, CUstream stream) {
  return driverCall(needsOf(stream), [&] {
    return cudaMemPrefetchAsync(reinterpret_cast<void *>(address), bytes, forRuntime(location),
                                flags, stream);
  });
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  return viaRuntime(readAttribute, value, attribute, address);
}
