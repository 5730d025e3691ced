// Fails in the way that its argument names, then shows that the host lives and can start again.
#include <cassert>
#include <cooperative_groups.h>
#include <csignal>
#include <string>
#include <unistd.h>

__device__ int deep(int n) {
  volatile int frame[64];
  frame[n % 64] = n;
  return n == 0 ? 0 : deep(n - 1) + frame[n % 64];
}

__global__ void wild(int *out) { out[blockIdx.x == 5 ? 1LL << 44 : 0] = 1; }
__global__ void overflow(int *out) { *out = deep(1 << 30); }
__global__ void asserts() {
  __syncthreads();
  assert(blockIdx.x != 2 || threadIdx.x != 40);
}
__global__ void traps() { __trap(); }
__global__ void stuck(int *out) {
  if (threadIdx.x < 16)
    *out = __shfl_down_sync(0xffffffff, threadIdx.x, 8);
  __syncthreads();
}
__global__ void leavesEarly() {
  if (blockIdx.x != 1)
    cooperative_groups::this_grid().sync();
}
__global__ void waitsForFailed(int *flag) {
  assert(blockIdx.x != 3);
  while (atomicAdd(flag, 0) == 0) {
  }
}
__global__ void works(int *out) { atomicAdd(out, __syncthreads_count(1)); }

int main(int, char **argv) {
  const std::string how = argv[1];
  if (how == "host-handler")
    signal(SIGSEGV, [](int) { _exit(42); });
  int *out;
  cudaMalloc(&out, sizeof(int));
  cudaMemset(out, 0, sizeof(int));
  if (how == "wild")
    wild<<<8, 1>>>(out);
  if (how == "overflow")
    overflow<<<2, 2>>>(out);
  if (how == "assert")
    asserts<<<4, 64>>>();
  if (how == "trap")
    traps<<<1, 1>>>();
  if (how == "stuck")
    stuck<<<1, 32>>>(out);
  if (how == "grid-exit")
    cudaLaunchCooperativeKernel(leavesEarly, 3, 32, nullptr);
  if (how == "grid-plain")
    leavesEarly<<<1, 1>>>();
  if (how == "others-wait")
    waitsForFailed<<<4, 32>>>(out);
  const cudaError_t status = cudaDeviceSynchronize();

  cudaDeviceReset();
  cudaMallocManaged(&out, sizeof(int));
  *out = 0;
  works<<<4, 64>>>(out);
  cudaDeviceSynchronize();
  if (how.find("host") == 0)
    *(volatile int *)nullptr = 0;
  printf("%s, then %d\n", cudaGetErrorName(status), *out);
}
