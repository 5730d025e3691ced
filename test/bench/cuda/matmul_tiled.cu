// Matrix product staged through shared-memory tiles.
#include "common.h"

using namespace bench;

__global__ void matmul_tiled(int n, const float *a, const float *b, float *c) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * kTile + tx;
  int row = blockIdx.y * kTile + ty;
  float sum = 0.0f;
  for (int base = 0; base < n; base += kTile) {
    tile_a[ty][tx] = a[row * n + base + tx];
    tile_b[ty][tx] = b[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k)
      sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main() {
  const Matmul job;
  DeviceArray<float> a(job.a), b(job.b), c(job.a.size());
  const dim3 block(kTile, kTile), grid(job.n / kTile, job.n / kTile);
  const auto run = [&] {
    matmul_tiled<<<grid, block>>>(job.n, a.get(), b.get(), c.get());
    finish();
  };
  return measure("matmul_tiled", run, [&] { return job.verify(c.read()); });
}
