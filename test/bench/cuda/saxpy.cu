// One thread per element, with a bounds check.
#include "common.h"

using namespace bench;

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

int main() {
  const Axpy job;
  DeviceArray<float> x(job.x), y(job.y);
  const auto run = [&] {
    saxpy<<<ceil_div(job.n, kBlock), kBlock>>>(job.n, job.a, x.get(), y.get());
    finish();
  };
  return measure("saxpy", run, [&] { return job.verify(y.read()); });
}
