// CUB's allocator. It keeps no cache, since cudaMalloc costs little on a CPU.
#pragma once

#include "util_debug.cuh"

namespace cub {

struct CachingDeviceAllocator {
  /// The arguments tune a cache that this class does not keep.
  template <class... Settings> CachingDeviceAllocator(Settings...) {}
  CachingDeviceAllocator(const CachingDeviceAllocator &) = delete;

  cudaError_t DeviceAllocate(void **pointer, size_t bytes, cudaStream_t = nullptr) {
    return cudaMalloc(pointer, bytes);
  }
  cudaError_t DeviceAllocate(int device, void **pointer, size_t bytes, cudaStream_t = nullptr) {
    int current = 0;
    cudaGetDevice(&current);
    if (const cudaError_t error = cudaSetDevice(device < 0 ? current : device))
      return error;
    const cudaError_t error = cudaMalloc(pointer, bytes);
    cudaSetDevice(current);
    return error;
  }
  cudaError_t DeviceFree(void *pointer) { return cudaFree(pointer); }
  cudaError_t DeviceFree(int, void *pointer) { return cudaFree(pointer); }
  cudaError_t FreeAllCached() { return cudaSuccess; }
};

} // namespace cub
