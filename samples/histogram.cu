// Atomics: count how often each total of three dice comes up.
//
// Many threads add to the same counter, so `counts[i] += 1` would lose updates. Try it: build that
// version with `cu2cc --sanitize`, which names the line of the race.
#include "check.h"

#include <string>
#include <vector>

constexpr int kTotals = 19;

// Marked for both sides, so that the host can check the kernel with the same function.
__host__ __device__ int totalOfThrow(unsigned number) {
  int total = 0;
  for (int die = 0; die < 3; ++die) {
    number = (number ^ number >> 15) * 2654435761u + 12345;
    total += 1 + (number >> 16) % 6;
  }
  return total;
}

__global__ void count(int throws, int *counts) {
  // Each block counts for itself first: far fewer threads then contend for one counter.
  __shared__ int ofBlock[kTotals];
  if (threadIdx.x < kTotals)
    ofBlock[threadIdx.x] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < throws; i += gridDim.x * blockDim.x)
    atomicAdd(&ofBlock[totalOfThrow(i)], 1);
  __syncthreads();

  if (threadIdx.x < kTotals)
    atomicAdd(&counts[threadIdx.x], ofBlock[threadIdx.x]);
}

int main() {
  const int throws = 1000000;
  const size_t bytes = kTotals * sizeof(int);
  int *deviceCounts;
  CHECK(cudaMalloc(&deviceCounts, bytes));
  CHECK(cudaMemset(deviceCounts, 0, bytes));
  count<<<128, 256>>>(throws, deviceCounts);
  CHECK(cudaGetLastError());

  std::vector<int> counts(kTotals), expected(kTotals);
  CHECK(cudaMemcpy(counts.data(), deviceCounts, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceCounts));

  for (int total = 3; total < kTotals; ++total)
    std::printf("%2d %6d %s\n", total, counts[total],
                std::string(counts[total] / 2500, '#').c_str());
  for (int i = 0; i < throws; ++i)
    ++expected[totalOfThrow(i)];
  return counts != expected;
}
