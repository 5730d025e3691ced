// lowered: all
// In a kernel called in place, a thread's load through one argument sees its earlier store through
// the other.
#include <cstdio>
__global__ void k(float2 *out, const float2 *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i].y = in[i].x * 2;
  out[i].x = in[i].y + 1;
}
int main() {
  float2 *p; cudaMallocManaged(&p, 64 * sizeof(float2));
  for (int i = 0; i < 64; ++i) p[i] = make_float2(10, 500);
  k<<<1, 64>>>(p, p); cudaDeviceSynchronize();
  printf("%g %g\n", p[0].x, p[0].y);
}
