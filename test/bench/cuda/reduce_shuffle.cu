// Warp shuffles inside a device function, then one atomic per block.
#include "common.h"

using namespace bench;

__device__ int warp_sum(int value) {
  for (int offset = 16; offset > 0; offset >>= 1)
    value += __shfl_down_sync(0xffffffffu, value, offset);
  return value;
}

__global__ void reduce_shuffle(int n, const int *in, int *total) {
  __shared__ int partial[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = warp_sum(i < n ? in[i] : 0);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    int sum = 0;
    for (unsigned warp = 0; warp < blockDim.x / 32; ++warp)
      sum += partial[warp];
    atomicAdd(total, sum);
  }
}

int main() {
  const TotalSum job;
  DeviceArray<int> in(job.in), total(1);
  const auto run = [&] {
    total.clear();
    reduce_shuffle<<<ceil_div(job.n, kBlock), kBlock>>>(job.n, in.get(), total.get());
    finish();
  };
  return measure("reduce_shuffle", run, [&] { return job.verify(total.read()); });
}
