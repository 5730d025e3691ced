// lowered: all
// The right side of += is evaluated before the left side is read.
#include <cstdio>
__host__ __device__ unsigned next(unsigned &s) { return s = s * 5 + 1; }
__global__ void k(unsigned *out) {
  unsigned s = out[threadIdx.x];
  s += next(s);
  out[threadIdx.x] = s;
}
int main() {
  unsigned *out; cudaMallocManaged(&out, 4); *out = 10;
  k<<<1, 1>>>(out); cudaDeviceSynchronize();
  unsigned s = 10; s += next(s);
  printf("device %u host %u\n", *out, s);
}
