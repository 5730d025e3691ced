// findings: global-race
// What a warp wrote before a fence is there for the one lane that then tells others of it.
#include <cstdio>

__managed__ unsigned node[32], seen[2], lock;

__global__ void publish() {
  node[threadIdx.x] = threadIdx.x + 1;
  __threadfence();
  if (threadIdx.x % 32 == 1 % blockDim.x)
    seen[0] = atomicOr(&node[30], 0);
}

__global__ void release() {
  for (unsigned busy = 1; busy;)
    busy = __shfl_sync(~0U, threadIdx.x == 1 ? atomicExch(&lock, 1) : 0, 1);
  node[threadIdx.x] += 100;
  __threadfence();
  if (threadIdx.x == 1) {
    seen[1] = atomicOr(&node[30], 0);
    atomicExch(&lock, 0);
  }
}

int main() {
  publish<<<1, 32>>>();
  release<<<1, 32>>>();
  cudaDeviceSynchronize();
  printf("%u %u\n", seen[0], seen[1]);
}
