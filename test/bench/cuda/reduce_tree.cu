// A tree reduction in shared memory; one sum per block.
#include "common.h"

using namespace bench;

__global__ void reduce_tree(int n, const float *in, float *sums) {
  __shared__ float partial[kBlock];
  unsigned tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + tid;
  partial[tid] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s)
      partial[tid] += partial[tid + s];
    __syncthreads();
  }
  if (tid == 0)
    sums[blockIdx.x] = partial[0];
}

int main() {
  const BlockSums job;
  DeviceArray<float> in(job.in), sums(job.blocks);
  const auto run = [&] {
    reduce_tree<<<job.blocks, kBlock>>>(job.n, in.get(), sums.get());
    finish();
  };
  return measure("reduce_tree", run, [&] { return job.verify(sums.read()); });
}
