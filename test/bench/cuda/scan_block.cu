// An inclusive scan of each block, with two barriers per doubling step.
#include "common.h"

using namespace bench;

__global__ void scan_block(int n, const int *in, int *out) {
  __shared__ int prefix[kBlock];
  int tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + tid;
  prefix[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (int offset = 1; offset < blockDim.x; offset *= 2) {
    int left = tid >= offset ? prefix[tid - offset] : 0;
    __syncthreads();
    prefix[tid] += left;
    __syncthreads();
  }
  if (i < n)
    out[i] = prefix[tid];
}

int main() {
  const BlockScan job;
  DeviceArray<int> in(job.in), out(job.n);
  const auto run = [&] {
    scan_block<<<ceil_div(job.n, kBlock), kBlock>>>(job.n, in.get(), out.get());
    finish();
  };
  return measure("scan_block", run, [&] { return job.verify(out.read()); });
}
