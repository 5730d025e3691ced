// The driver API's memory, copy, fill, stream and event calls.
#include "driver/Driver.h"
#include "memory/Allocations.h"
#include "memory/Transfers.h"

using namespace cu2cpp::runtime;

namespace {

void *pointerTo(CUdeviceptr address) { return reinterpret_cast<void *>(address); }

/// Calls one of the runtime's allocators, and gives its pointer as an integer.
template <class Function, class... Arguments>
CUresult allocateAddress(CUdeviceptr *address, size_t bytes, Function function,
                         Arguments... arguments) {
  if (!address || bytes == 0)
    return CUDA_ERROR_INVALID_VALUE;
  void *pointer = nullptr;
  const CUresult status = viaRuntime(function, &pointer, arguments...);
  *address = reinterpret_cast<CUdeviceptr>(pointer);
  return status;
}

template <class Element>
CUresult fill(CUdeviceptr to, Element value, size_t count, CUstream stream, CallForm form) {
  return viaRuntime([&] {
    CU2CPP_TRY(stickyError());
    return enqueueFill({pointerTo(to), 0, value, sizeof value, count, 1}, stream, form);
  });
}

} // namespace

CUresult cuMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  return viaRuntime(cudaMemGetInfo, freeBytes, totalBytes);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return allocateAddress(address, bytes, cudaMalloc, bytes);
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t rowBytes, size_t rows,
                         unsigned elementBytes) {
  if (elementBytes != 4 && elementBytes != 8 && elementBytes != 16)
    return CUDA_ERROR_INVALID_VALUE;
  return allocateAddress(address, rowBytes, cudaMallocPitch, pitch, rowBytes, rows);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
  return allocateAddress(address, bytes, cudaMallocManaged, bytes, flags);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
  return allocateAddress(address, bytes, cudaMallocAsync, bytes, stream);
}

CUresult cuMemFree(CUdeviceptr address) { return viaRuntime(cudaFree, pointerTo(address)); }

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return viaRuntime(cudaFreeAsync, pointerTo(address), stream);
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
  const auto allocation = findAllocation(pointerTo(address));
  if (!allocation)
    return CUDA_ERROR_NOT_FOUND;
  // Both are optional.
  answer(start, reinterpret_cast<CUdeviceptr>(allocation->start));
  answer(bytes, allocation->bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void **pointer, size_t bytes) {
  return viaRuntime(cudaMallocHost, pointer, bytes);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  return viaRuntime(cudaHostAlloc, pointer, bytes, flags);
}

CUresult cuMemFreeHost(void *pointer) { return viaRuntime(cudaFreeHost, pointer); }

CUresult cuMemHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return viaRuntime(cudaHostRegister, pointer, bytes, flags);
}

CUresult cuMemHostUnregister(void *pointer) { return viaRuntime(cudaHostUnregister, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer, unsigned flags) {
  return allocateAddress(address, 1, cudaHostGetDevicePointer, pointer, flags);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return viaRuntime(cudaMemcpy, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(cudaMemcpyAsync, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDefault,
                    stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  return viaRuntime(cudaMemcpy, pointerTo(to), from, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return viaRuntime(cudaMemcpyAsync, pointerTo(to), from, bytes, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  return viaRuntime(cudaMemcpy, to, pointerTo(from), bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(cudaMemcpyAsync, to, pointerTo(from), bytes, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return viaRuntime(cudaMemcpy, pointerTo(to), pointerTo(from), bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(cudaMemcpyAsync, pointerTo(to), pointerTo(from), bytes,
                    cudaMemcpyDeviceToDevice, stream);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return fill(to, value, count, nullptr, CallForm::Synchronous);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return fill(to, value, count, stream, CallForm::Async);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return fill(to, value, count, nullptr, CallForm::Synchronous);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return fill(to, value, count, stream, CallForm::Async);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return fill(to, value, count, nullptr, CallForm::Synchronous);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return fill(to, value, count, stream, CallForm::Async);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return viaRuntime(cudaStreamCreateWithFlags, stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  return viaRuntime(cudaStreamCreateWithPriority, stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) { return viaRuntime(cudaStreamDestroy, stream); }

CUresult cuStreamQuery(CUstream stream) { return viaRuntime(cudaStreamQuery, stream); }

CUresult cuStreamSynchronize(CUstream stream) { return viaRuntime(cudaStreamSynchronize, stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return viaRuntime(cudaStreamWaitEvent, stream, event, flags);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return viaRuntime(cudaEventCreateWithFlags, event, flags);
}

CUresult cuEventDestroy(CUevent event) { return viaRuntime(cudaEventDestroy, event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return viaRuntime(cudaEventRecord, event, stream);
}

CUresult cuEventQuery(CUevent event) { return viaRuntime(cudaEventQuery, event); }

CUresult cuEventSynchronize(CUevent event) { return viaRuntime(cudaEventSynchronize, event); }

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return viaRuntime(cudaEventElapsedTime, milliseconds, start, end);
}
