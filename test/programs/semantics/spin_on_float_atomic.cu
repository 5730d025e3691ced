// A thread that polls with atomicAdd(p, 0.0f) lets the thread that it waits for run.
#include <cstdio>
#include <unistd.h>
__global__ void k(float *x, float *out) {
  if (threadIdx.x == 0) {
    float v;
    while ((v = atomicAdd(x, 0.0f)) == 0.0f) {}
    *out = v;
  } else if (threadIdx.x == 32) {
    atomicExch(x, 2.5f);
  }
}
int main() {
  float *p; cudaMallocManaged(&p, 8); p[0] = p[1] = 0;
  alarm(10);
  k<<<1, 64>>>(p, p + 1); cudaDeviceSynchronize();
  printf("%g\n", p[1]);
}
