// Shared memory and barriers: multiply two matrices, one tile at a time.
//
// The threads of a block copy a tile of each input into memory that they share. Each value is then
// read from global memory once for the block, not once for every thread.
#include "check.h"

constexpr int kTile = 16;

__global__ void multiply(const float *a, const float *b, float *product, int n) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;

  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    // Threads beyond the edge store zeros. They must not return: the barriers need them.
    tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tileB[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    __syncthreads(); // Nobody reads the tiles until everybody has written them...
    for (int k = 0; k < kTile; ++k)
      sum += tileA[y][k] * tileB[k][x];
    __syncthreads(); // ...and nobody overwrites them until everybody has read them.
  }
  if (row < n && column < n)
    product[row * n + column] = sum;
}

int main() {
  const int n = 250;
  float *a, *b, *product;
  CHECK(cudaMallocManaged(&a, n * n * sizeof(float)));
  CHECK(cudaMallocManaged(&b, n * n * sizeof(float)));
  CHECK(cudaMallocManaged(&product, n * n * sizeof(float)));
  for (int i = 0; i < n * n; ++i) { // Small whole numbers keep the sums exact.
    a[i] = i % 7;
    b[i] = i % 11 - 5;
  }

  const int tiles = (n + kTile - 1) / kTile;
  multiply<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(a, b, product, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int wrong = 0;
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      float expected = 0;
      for (int k = 0; k < n; ++k)
        expected += a[row * n + k] * b[k * n + column];
      wrong += product[row * n + column] != expected;
    }
  }
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
  CHECK(cudaFree(product));
  std::printf("Multiplied two %d x %d matrices; %d elements are wrong\n", n, n, wrong);
  return wrong != 0;
}
