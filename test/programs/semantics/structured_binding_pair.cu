// lowered: all
// A structured binding takes a pair apart.
#include <cstdio>
#include <cuda/std/utility>
__device__ cuda::std::pair<int, int> divmod(int a, int b) { return {a / b, a % b}; }
__global__ void k(int *out, int w) {
  auto [row, col] = divmod(threadIdx.x, w);
  out[threadIdx.x] = row * 100 + col;
}
int main() {
  int *out; cudaMallocManaged(&out, 32 * sizeof(int));
  k<<<1, 32>>>(out, 5); cudaDeviceSynchronize();
  printf("%d\n", out[17]);
}
