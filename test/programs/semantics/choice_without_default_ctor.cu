// lowered: all
// A ?: may choose between calls whose result has no default constructor.
#include <cstdio>
struct Vec { float x, y; __device__ Vec(float x, float y) : x(x), y(y) {} };
__device__ Vec flip(Vec v) { return Vec(-v.x, v.y); }
__global__ void k(float *out) {
  Vec v(out[threadIdx.x], 2);
  Vec r = v.x < 0 ? flip(v) : v;
  out[threadIdx.x] = r.x + r.y;
}
int main() {
  float *out; cudaMallocManaged(&out, 8); out[0] = -3; out[1] = 4;
  k<<<1, 2>>>(out); cudaDeviceSynchronize();
  printf("%g %g\n", out[0], out[1]);
}
