// lowered: all
// A local array's elements are adjacent, so the usual GEMM epilogue can store them as one float4.
#include <cstdio>
__global__ void k(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  alignas(16) float acc[4] = {0, 0, 0, 0};
  for (int p = 0; p < n; ++p)
    for (int j = 0; j < 4; ++j) acc[j] += a[p * 64 + i] * b[p * 4 + j];
  *reinterpret_cast<float4 *>(&c[4 * i]) = *reinterpret_cast<float4 *>(&acc[0]);
}
int main() {
  float *a, *b, *c;
  cudaMallocManaged(&a, 8 * 64 * 4); cudaMallocManaged(&b, 32 * 4); cudaMallocManaged(&c, 256 * 4);
  for (int i = 0; i < 8 * 64; ++i) a[i] = i % 64 + 1;
  for (int i = 0; i < 32; ++i) b[i] = i % 4 * 10 + 1;
  k<<<1, 64>>>(a, b, c, 8); cudaError_t e = cudaDeviceSynchronize();
  printf("%d: %g %g %g %g\n", e, c[0], c[1], c[2], c[3]);
}
