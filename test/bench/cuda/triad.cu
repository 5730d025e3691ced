// A grid-stride loop over three arrays.
#include "common.h"

using namespace bench;

__global__ void triad(int n, float a, const float *x, const float *y, float *out) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = a * x[i] + y[i];
}

int main() {
  const Axpy job;
  DeviceArray<float> x(job.x), y(job.y), out(job.n);
  const auto run = [&] {
    triad<<<kStrideGrid, kBlock>>>(job.n, job.a, x.get(), y.get(), out.get());
    finish();
  };
  return measure("triad", run, [&] { return job.verify(out.read()); });
}
