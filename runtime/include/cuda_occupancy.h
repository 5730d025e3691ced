// The occupancy calculator that needs no device, for compute capabilities 8.0 to 9.0.
#pragma once

#include "cuda_runtime_api.h"

typedef enum {
  CUDA_OCC_SUCCESS,
  CUDA_OCC_ERROR_INVALID_INPUT,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;
typedef enum {
  PARTITIONED_GC_OFF,
  PARTITIONED_GC_ON,
  PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;
typedef enum { FUNC_SHMEM_LIMIT_DEFAULT, FUNC_SHMEM_LIMIT_OPTIN } cudaOccFuncShmemConfig;
typedef enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;
typedef enum {
  SHAREDMEM_CARVEOUT_DEFAULT = -1,
  SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  SHAREDMEM_CARVEOUT_HALF = 50,
  SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;
typedef enum {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8,
  OCC_LIMIT_BARRIERS = 16
} cudaOccLimitingFactor;

typedef struct cudaOccDeviceProp {
  int computeMajor, computeMinor, maxThreadsPerBlock, maxThreadsPerMultiprocessor;
  int regsPerBlock, regsPerMultiprocessor, warpSize;
  size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
  int numSms;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
  cudaOccDeviceProp(const cudaDeviceProp &device = cudaDeviceProp())
      : computeMajor(device.major), computeMinor(device.minor),
        maxThreadsPerBlock(device.maxThreadsPerBlock),
        maxThreadsPerMultiprocessor(device.maxThreadsPerMultiProcessor),
        regsPerBlock(device.regsPerBlock), regsPerMultiprocessor(device.regsPerMultiprocessor),
        warpSize(device.warpSize), sharedMemPerBlock(device.sharedMemPerBlock),
        sharedMemPerMultiprocessor(device.sharedMemPerMultiprocessor),
        numSms(device.multiProcessorCount), sharedMemPerBlockOptin(device.sharedMemPerBlockOptin),
        reservedSharedMemPerBlock(device.reservedSharedMemPerBlock) {}
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
  int maxThreadsPerBlock CU2CPP_DEFAULT(0), numRegs CU2CPP_DEFAULT(0);
  size_t sharedSizeBytes CU2CPP_DEFAULT(0);
  cudaOccPartitionedGCConfig partitionedGCConfig CU2CPP_DEFAULT(PARTITIONED_GC_OFF);
  cudaOccFuncShmemConfig shmemLimitConfig CU2CPP_DEFAULT(FUNC_SHMEM_LIMIT_DEFAULT);
  size_t maxDynamicSharedSizeBytes CU2CPP_DEFAULT(0);
  int numBlockBarriers CU2CPP_DEFAULT(0);
#ifdef __cplusplus
  cudaOccFuncAttributes() = default;
  cudaOccFuncAttributes(const cudaFuncAttributes &kernel)
      : maxThreadsPerBlock(kernel.maxThreadsPerBlock), numRegs(kernel.numRegs),
        sharedSizeBytes(kernel.sharedSizeBytes), shmemLimitConfig(FUNC_SHMEM_LIMIT_OPTIN),
        maxDynamicSharedSizeBytes(size_t(kernel.maxDynamicSharedSizeBytes)), numBlockBarriers(1) {}
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig CU2CPP_DEFAULT(CACHE_PREFER_NONE);
  int carveoutConfig CU2CPP_DEFAULT(SHAREDMEM_CARVEOUT_DEFAULT);
} cudaOccDeviceState;

typedef struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, blockLimitBarriers;
  int allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

#define CU2CPP_OCCUPANT                                                                            \
  const cudaOccDeviceProp *device, const cudaOccFuncAttributes *kernel,                            \
      const cudaOccDeviceState *state

CU2CPP_BEGIN_C_API

cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult *result, CU2CPP_OCCUPANT,
                                                     int blockSize, size_t sharedBytes);
/// `sharedBytesFor` may be null; if not, it takes the place of `sharedBytes`.
cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *gridSize, int *blockSize, CU2CPP_OCCUPANT,
                                                   size_t (*sharedBytesFor)(int),
                                                   size_t sharedBytes);

CU2CPP_END_C_API

#ifdef __cplusplus
template <class SharedBytesFor>
cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(int *gridSize, int *blockSize,
                                                               CU2CPP_OCCUPANT,
                                                               SharedBytesFor sharedBytesFor) {
  if (!gridSize || !blockSize || !device || !kernel || kernel->maxThreadsPerBlock <= 0)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  const int limit = kernel->maxThreadsPerBlock < device->maxThreadsPerBlock
                        ? kernel->maxThreadsPerBlock
                        : device->maxThreadsPerBlock;
  int bestBlocks = 0;
  *blockSize = 0;
  for (int size = limit; size > 0; size = (size - 1) / 32 * 32) {
    cudaOccResult result;
    if (const cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(
            &result, device, kernel, state, size, size_t(sharedBytesFor(size))))
      return error;
    if (result.activeBlocksPerMultiprocessor * size > bestBlocks * *blockSize)
      bestBlocks = result.activeBlocksPerMultiprocessor, *blockSize = size;
  }
  *gridSize = bestBlocks * device->numSms;
  return CUDA_OCC_SUCCESS;
}

inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *gridSize, int *blockSize,
                                                          CU2CPP_OCCUPANT, size_t sharedBytes = 0) {
  return cudaOccMaxPotentialOccupancyBlockSize(gridSize, blockSize, device, kernel, state, nullptr,
                                               sharedBytes);
}
#endif
