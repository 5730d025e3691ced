// Kernel attributes, occupancy and the launch calls. The figures are those that an H100 gives.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>

__global__ void staged(int *out) {
  __shared__ int fixed[1000];
  extern __shared__ char extra[];
  fixed[threadIdx.x] = extra[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0)
    *out = fixed[1] + extra[1];
}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void together(int *out, double scale) {
  cooperative_groups::this_grid().sync();
  atomicAdd(out, int(scale));
}

int blocksFor(int threads, size_t bytes) {
  int blocks = -1;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, threads, bytes);
  return blocks;
}

int main() {
  cudaFuncAttributes attributes;
  assert(cudaFuncGetAttributes(&attributes, staged) == cudaSuccess);
  assert(attributes.sharedSizeBytes == 4000 && attributes.maxDynamicSharedSizeBytes == 45152);
  assert(blocksFor(1, 0) == 32 && blocksFor(96, 0) == 21 && blocksFor(256, 0) == 8);
  assert(blocksFor(96, 20000) == 9 && blocksFor(96, 60000) == 0 && blocksFor(1025, 0) == 0);
  assert(blocksFor(0, 0) == -1 && cudaGetLastError() == cudaErrorInvalidValue);
  size_t room;
  assert(cudaOccupancyAvailableDynamicSMemPerBlock(&room, staged, 8, 128) == cudaSuccess);
  assert(room == 25184);
  int grid, block, multiprocessors, *out;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, staged);
  assert(block == 1024 && grid == 2 * multiprocessors);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
  assert(block == 128 && grid == 16 * multiprocessors);

  cudaMallocManaged(&out, sizeof(int));
  void *arguments[] = {&out};
  const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  assert(cudaLaunchKernel(staged, 1, 2, arguments, 200000) == cudaErrorInvalidValue);
  assert(cudaFuncSetAttribute(staged, limit, 232448) == cudaErrorInvalidValue);
  assert(cudaFuncSetAttribute(staged, limit, 200000) == cudaSuccess);
  assert(cudaLaunchKernel(staged, 1, 2, arguments, 200000) == cudaSuccess);
  assert(cudaLaunchKernel(staged, 1, 2, nullptr) == cudaErrorInvalidValue);
  assert(cudaLaunchKernel(puts, 1, 1, nullptr) == cudaErrorInvalidResourceHandle);
  assert(cudaLaunchKernel((void *)nullptr, 1, 1, nullptr) == cudaErrorInvalidDeviceFunction);
  assert(cudaDeviceSynchronize() == cudaSuccess && *out == 2);

  cudaLaunchAttribute cooperative = {};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config = {dim3(5), dim3(7), 0, nullptr, &cooperative, 1};
  assert(cudaLaunchKernelEx(&config, together, out, 2) == cudaSuccess);
  // Once the program has asked how many blocks fit, it is held to the answer.
  int perMultiprocessor;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perMultiprocessor, together, 7, 0);
  config.gridDim.x = perMultiprocessor * multiprocessors + 1;
  assert(cudaLaunchKernelEx(&config, together, out, 2) == cudaErrorCooperativeLaunchTooLarge);
  assert(cudaDeviceSynchronize() == cudaSuccess && *out == 72);
  cudaFree(out);
}
