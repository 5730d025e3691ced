// What a thread did earlier must be there when it looks again.
#include <cstdio>

constexpr int kThreads = 40;
__managed__ int results[2][kThreads];

struct Counter {
  int count;
  __device__ Counter() : count(threadIdx.x) {}
};

__global__ void constructed(int *result) {
  Counter counters[3];
  __syncthreads();
  result[threadIdx.x] = ++counters[threadIdx.x % 3].count;
}

__global__ void aliased(int *sums, int *same) {
  atomicAdd(&sums[threadIdx.x], 5);
  same[threadIdx.x] *= 2;
}

int main() {
  constructed<<<1, kThreads>>>(results[0]);
  aliased<<<1, kThreads>>>(results[1], results[1]);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < kThreads; ++i)
    wrong += results[0][i] != i + 1 || results[1][i] != 10;
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
