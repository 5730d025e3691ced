// The C++ forms of the launch and occupancy calls, which take a kernel as it is.
#pragma once

#include "stream.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
  return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
  return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes,
                                       stream);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
    return ::cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}

template <class Kernel>
__host__ __device__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                                      Kernel *kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class Kernel>
cudaError_t cudaFuncSetSharedMemConfig(Kernel *kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class Kernel>
__host__ __device__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                                              Kernel kernel,
                                                                              int blockSize,
                                                                              size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedBytes);
}

template <class Kernel>
__host__ __device__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, Kernel kernel, int blockSize, size_t sharedBytes, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class Kernel>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, Kernel kernel,
                                                      int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                     blockSize);
}

/// Finds the largest block size that keeps the most threads on a multiprocessor, and the grid that
/// fills the device with such blocks.
template <class SharedBytesFor, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize,
                                                                    Kernel kernel,
                                                                    SharedBytesFor sharedBytesFor,
                                                                    int blockSizeLimit = 0,
                                                                    unsigned flags = 0) {
  if (gridSize == nullptr || blockSize == nullptr || blockSizeLimit < 0)
    return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int multiprocessors = 0;
  cudaError_t status = ::cudaFuncGetAttributes(&attributes, (const void *)kernel);
  if (status == cudaSuccess)
    status = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  if (status != cudaSuccess)
    return status;
  if (blockSizeLimit == 0 || blockSizeLimit > attributes.maxThreadsPerBlock)
    blockSizeLimit = attributes.maxThreadsPerBlock;

  int bestBlocks = 0;
  *blockSize = 0;
  for (int size = blockSizeLimit; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, (const void *)kernel, size, static_cast<size_t>(sharedBytesFor(size)), flags);
    if (status != cudaSuccess)
      return status;
    if (blocks * size > bestBlocks * *blockSize) {
      bestBlocks = blocks;
      *blockSize = size;
    }
  }
  *gridSize = bestBlocks * multiprocessors;
  return cudaSuccess;
}

template <class SharedBytesFor, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize,
                                                           Kernel kernel,
                                                           SharedBytesFor sharedBytesFor,
                                                           int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                 sharedBytesFor, blockSizeLimit);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
                                                        Kernel kernel, size_t sharedBytes = 0,
                                                        int blockSizeLimit = 0,
                                                        unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      gridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit, flags);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, Kernel kernel,
                                               size_t sharedBytes = 0, int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, sharedBytes,
                                                     blockSizeLimit);
}
