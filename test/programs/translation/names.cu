// flags: -DT=float -DE=1 -DV=2 -DX=3 -DD=4
// The program's macros, variables and types have names that the translator writes too.
#include <cassert>
#include <cooperative_groups/reduce.h>
#include <cuda_fp8.h>

#define shift 1
#define divisor(x) (x)
#define device 0
#define configure 2
#define launch 3
#define Symbol int
#define unused __attribute__((unused))
#define width 64
#define tx threadIdx.x

typedef int lanes, offered_type;
__device__ Symbol first = 2, lane = 3, mask = 4;

__global__ void collide(int *thread, int present, T received) {
  __shared__ lanes offered[width];
  const int ty = thread[tx] / divisor(present) << shift;
  offered[tx] = ty << present;
  __syncthreads();
  offered_type passed = __shfl_xor_sync(~0u, offered[width - 1 - tx], E) + int(sqrtf(received));
  asm("add.u32 %0, %0, 1;" : "+r"(passed));
  thread[tx] = passed + first * lane * mask + launch + device;
  assert(__LINE__ == 28);
}

int main() {
  int *data;
  cudaMallocManaged(&data, width * sizeof(int));
  for (int i = 0; i < width; ++i)
    data[i] = i;
  collide<<<1, width>>>(data, configure, D);
  assert(cudaDeviceSynchronize() == cudaSuccess && __LINE__ == 37);
  for (int i = 0; i < width; ++i)
    assert(data[i] == (width - 1 - (i ^ 1)) / 2 * 8 + 30);
  return cudaFree(data);
}
