// lowered: all
// A constructor that indexes a local array through a pointer sees the calling thread's array.
#include <cstdio>
struct Pick { float v; __device__ Pick(const float *p, int k) : v(p[k]) {} };
__global__ void k(const float *in, const int *which, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a[4] = {in[i], in[i] + 100, in[i] + 200, in[i] + 300};
  Pick p(a, which[i]);
  out[i] = p.v;
}
int main() {
  float *in, *out; int *which;
  cudaMallocManaged(&in, 256); cudaMallocManaged(&out, 256); cudaMallocManaged(&which, 256);
  for (int i = 0; i < 64; ++i) { in[i] = i; which[i] = i % 4; }
  k<<<1, 64>>>(in, which, out); cudaDeviceSynchronize();
  printf("%g %g %g %g\n", out[0], out[1], out[2], out[3]);
}
