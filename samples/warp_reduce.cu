// Warps: sum an array by passing values between threads.
//
// The 32 threads of a warp can read each other's variables with shuffles. The sum climbs from
// thread to warp, from warp to block through shared memory, and from block to grid by an atomic.
#include "check.h"

// Leaves the sum of the warp's values in its first lane, after five halving steps.
__device__ long long sumOfWarp(long long value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum(const int *values, int n, unsigned long long *total) {
  // A grid-stride loop lets a grid of any size cover an array of any size.
  long long mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    mine += values[i];

  __shared__ long long ofWarp[32];
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  mine = sumOfWarp(mine);
  if (lane == 0)
    ofWarp[warp] = mine;
  __syncthreads();

  if (warp == 0) {
    const int warps = blockDim.x / warpSize;
    mine = sumOfWarp(lane < warps ? ofWarp[lane] : 0);
    if (lane == 0)
      atomicAdd(total, (unsigned long long)mine);
  }
}

int main() {
  const int n = 1000000;
  int *values;
  unsigned long long *total;
  CHECK(cudaMallocManaged(&values, n * sizeof(int)));
  CHECK(cudaMallocManaged(&total, sizeof(*total)));
  for (int i = 0; i < n; ++i)
    values[i] = i + 1;
  *total = 0;

  sum<<<64, 256>>>(values, n, total);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  const unsigned long long result = *total, expected = 1ULL * n * (n + 1) / 2;
  CHECK(cudaFree(values));
  CHECK(cudaFree(total));
  std::printf("1 + 2 + ... + %d = %llu; Gauss says %llu\n", n, result, expected);
  return result != expected;
}
