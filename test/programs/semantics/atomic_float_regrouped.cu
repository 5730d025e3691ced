// lowered: all
// Atomic additions of floats give the result of some order of those additions. One thread has only
// one order.
#include <cstdio>
__global__ void k(float *total, const float *v, int n) {
  for (int j = 0; j < n; ++j) atomicAdd(total, v[j]);
}
int main() {
  float *p; cudaMallocManaged(&p, 3 * sizeof(float));
  p[0] = 1e8f; p[1] = -1e8f; p[2] = 1;
  k<<<1, 1>>>(p, p + 1, 2); cudaDeviceSynchronize();
  printf("%g\n", p[0]);
}
