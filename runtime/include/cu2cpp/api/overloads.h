// The C++ forms of the memory, symbol and event calls: typed pointers, symbols by name, and the
// signatures that CUDA 12 had.
#pragma once

#include "../../cuda_runtime_api.h"

namespace cu2cpp {
/// Any pointer, whatever its qualifiers, as the C API takes it.
template <class T> __host__ __device__ inline void **untypedOut(T **pointer) {
  return (void **)(void *)pointer;
}
template <class T> inline const void *symbolAddress(const T &symbol) {
  return (const void *)__builtin_addressof(symbol);
}
inline cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
} // namespace cu2cpp

template <class T> __host__ __device__ inline cudaError_t cudaMalloc(T **pointer, size_t bytes) {
  return ::cudaMalloc(cu2cpp::untypedOut(pointer), bytes);
}
template <class T>
inline cudaError_t cudaMallocManaged(T **pointer, size_t bytes,
                                     unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged(cu2cpp::untypedOut(pointer), bytes, flags);
}
template <class T>
inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t rowBytes, size_t rows) {
  return ::cudaMallocPitch(cu2cpp::untypedOut(pointer), pitch, rowBytes, rows);
}
template <class T> inline cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags) {
  return ::cudaHostAlloc(cu2cpp::untypedOut(pointer), bytes, flags);
}
template <class T>
inline cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0) {
  return ::cudaHostAlloc(cu2cpp::untypedOut(pointer), bytes, flags);
}
template <class T>
inline cudaError_t cudaHostGetDevicePointer(T **devicePointer, void *hostPointer, unsigned flags) {
  return ::cudaHostGetDevicePointer(cu2cpp::untypedOut(devicePointer), hostPointer, flags);
}
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

// The rest are static because what they call depends on the file's default stream.

template <class T>
static inline cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream) {
  return ::cudaMallocAsync(cu2cpp::untypedOut(pointer), bytes, stream);
}
template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync(cu2cpp::untypedOut(pointer), bytes, pool, stream);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync(cu2cpp::untypedOut(pointer), bytes, pool, stream);
}
template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer,
                                                   size_t bytes = 0,
                                                   unsigned flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void *)pointer, bytes, flags);
}
static inline cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
  return ::cudaMemAdvise(pointer, bytes, advice, cu2cpp::locationOf(device));
}
static inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                               cudaStream_t stream = nullptr) {
  return ::cudaMemPrefetchAsync(pointer, bytes, cu2cpp::locationOf(device), 0, stream);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(cu2cpp::symbolAddress(symbol), from, bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = nullptr) {
  return ::cudaMemcpyToSymbolAsync(cu2cpp::symbolAddress(symbol), from, bytes, offset, kind,
                                   stream);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, cu2cpp::symbolAddress(symbol), bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = nullptr) {
  return ::cudaMemcpyFromSymbolAsync(to, cu2cpp::symbolAddress(symbol), bytes, offset, kind,
                                     stream);
}
template <class T> static inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
  return ::cudaGetSymbolAddress(pointer, cu2cpp::symbolAddress(symbol));
}
template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
  return ::cudaGetSymbolSize(bytes, cu2cpp::symbolAddress(symbol));
}
