// One thread per output element, reading global memory.
#include "common.h"

using namespace bench;

__global__ void matmul_naive(int n, const float *a, const float *b, float *c) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) {
    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
      sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
  }
}

int main() {
  const Matmul job;
  DeviceArray<float> a(job.a), b(job.b), c(job.a.size());
  const dim3 block(kTile, kTile), grid(job.n / kTile, job.n / kTile);
  const auto run = [&] {
    matmul_naive<<<grid, block>>>(job.n, a.get(), b.get(), c.get());
    finish();
  };
  return measure("matmul_naive", run, [&] { return job.verify(c.read()); });
}
