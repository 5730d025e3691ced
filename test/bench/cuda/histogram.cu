// Per-block counts with shared atomics, merged with global atomics.
#include "common.h"

using namespace bench;

constexpr int kBins = Histogram::kBins;

__global__ void histogram(int n, const unsigned char *in, unsigned *bins) {
  __shared__ unsigned counts[kBins];
  for (int b = threadIdx.x; b < kBins; b += blockDim.x)
    counts[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&counts[in[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x)
    atomicAdd(&bins[b], counts[b]);
}

int main() {
  const Histogram job;
  DeviceArray<unsigned char> in(job.in);
  DeviceArray<unsigned> bins(Histogram::kBins);
  const auto run = [&] {
    bins.clear();
    histogram<<<kStrideGrid, kBlock>>>(job.n, in.get(), bins.get());
    finish();
  };
  return measure("histogram", run, [&] { return job.verify(bins.read()); });
}
