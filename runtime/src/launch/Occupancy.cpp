// The calculator of <cuda_occupancy.h>, which knows a GPU only by the properties that it is given.
#include "execution/Warp.h"
#include "system/Rounding.h"

#include <cuda_occupancy.h>

#include <algorithm>
#include <array>
#include <climits>

using namespace cu2cpp::runtime;

namespace {

constexpr int kMaxRegistersPerThread = 256, kRegisterGranule = 256, kPartitions = 4;
constexpr size_t kSharedGranule = 128;
/// The amounts of a multiprocessor's memory, in KiB, that can be set aside as shared memory.
constexpr std::array<size_t, 10> kCarveouts = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};

/// Zero for a device that we do not know.
int maxBlocks(const cudaOccDeviceProp &device) {
  switch (device.computeMajor * 10 + device.computeMinor) {
  case 80:
  case 90:
    return 32;
  case 86:
  case 87:
    return 16;
  case 89:
    return 24;
  default:
    return 0;
  }
}

size_t carveoutHolding(size_t bytes) {
  const auto *found =
      std::ranges::find_if(kCarveouts, [&](size_t size) { return size << 10 >= bytes; });
  return (found == kCarveouts.end() ? kCarveouts.back() : *found) << 10;
}

int limitByRegisters(const cudaOccDeviceProp &device, int perThread, int warps, int &perBlock) {
  const int perWarp = int(roundUp(size_t(perThread) * kWarpSize, kRegisterGranule));
  perBlock = perWarp * warps;
  if (perThread > kMaxRegistersPerThread ||
      perWarp * int(roundUp(warps, kPartitions)) > device.regsPerBlock)
    return 0;
  return perWarp == 0 ? INT_MAX
                      : device.regsPerMultiprocessor / kPartitions / perWarp * kPartitions / warps;
}

int limitBySharedMemory(CU2CPP_OCCUPANT, size_t dynamicBytes, size_t &perBlock) {
  perBlock = roundUp(kernel->sharedSizeBytes + device->reservedSharedMemPerBlock + dynamicBytes,
                     kSharedGranule);
  const bool optedIn = kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN;
  const size_t allowed = optedIn ? device->sharedMemPerBlockOptin : device->sharedMemPerBlock;
  if (perBlock > allowed + device->reservedSharedMemPerBlock ||
      (optedIn && dynamicBytes > kernel->maxDynamicSharedSizeBytes))
    return 0;
  const int percent = state->carveoutConfig != SHAREDMEM_CARVEOUT_DEFAULT ? state->carveoutConfig
                      : state->cacheConfig == CACHE_PREFER_L1    ? SHAREDMEM_CARVEOUT_MAX_L1
                      : state->cacheConfig == CACHE_PREFER_EQUAL ? SHAREDMEM_CARVEOUT_HALF
                                                                 : SHAREDMEM_CARVEOUT_MAX_SHARED;
  const size_t preferred = device->sharedMemPerMultiprocessor * percent / 100;
  return perBlock == 0 ? INT_MAX : int(carveoutHolding(std::max(preferred, perBlock)) / perBlock);
}

} // namespace

cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult *result, CU2CPP_OCCUPANT,
                                                     int blockSize, size_t sharedBytes) {
  if (!result || !device || !kernel || !state || blockSize <= 0 || kernel->numRegs < 0 ||
      kernel->maxThreadsPerBlock <= 0 || device->maxThreadsPerBlock <= 0 ||
      state->carveoutConfig < SHAREDMEM_CARVEOUT_DEFAULT ||
      state->carveoutConfig > SHAREDMEM_CARVEOUT_MAX_SHARED)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  if (maxBlocks(*device) == 0)
    return CUDA_OCC_ERROR_UNKNOWN_DEVICE;
  const int warps = int(roundUp(blockSize, kWarpSize) / kWarpSize);
  *result = {};
  result->blockLimitBlocks = maxBlocks(*device);
  result->blockLimitWarps = blockSize > device->maxThreadsPerBlock
                                ? 0
                                : device->maxThreadsPerMultiprocessor / int(kWarpSize) / warps;
  result->blockLimitRegs =
      limitByRegisters(*device, kernel->numRegs, warps, result->allocatedRegistersPerBlock);
  result->blockLimitSharedMem =
      limitBySharedMemory(device, kernel, state, sharedBytes, result->allocatedSharedMemPerBlock);
  result->blockLimitBarriers = device->computeMajor >= 9 && kernel->numBlockBarriers > 0
                                   ? 2 * result->blockLimitBlocks / kernel->numBlockBarriers
                                   : INT_MAX;
  // In the order of cudaOccLimitingFactor's bits.
  const std::array limits = {result->blockLimitWarps, result->blockLimitRegs,
                             result->blockLimitSharedMem, result->blockLimitBlocks,
                             result->blockLimitBarriers};
  result->activeBlocksPerMultiprocessor = std::ranges::min(limits);
  for (size_t i = 0; i < limits.size(); ++i)
    result->limitingFactors |= unsigned(limits[i] == result->activeBlocksPerMultiprocessor) << i;
  return CUDA_OCC_SUCCESS;
}

cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *gridSize, int *blockSize, CU2CPP_OCCUPANT,
                                                   size_t (*sharedBytesFor)(int),
                                                   size_t sharedBytes) {
  return cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(
      gridSize, blockSize, device, kernel, state,
      [=](int size) { return sharedBytesFor ? sharedBytesFor(size) : sharedBytes; });
}
