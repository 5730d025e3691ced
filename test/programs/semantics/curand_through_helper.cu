// lowered: all
// Monte Carlo pi. A local generator's state carries from one round to the next when a helper hands
// its pointer on to cuRAND.
#include <cstdio>
#include <curand_kernel.h>
__device__ float uniform(curandState *s, float lo, float hi) {
  return lo + (hi - lo) * curand_uniform(s);
}
__global__ void pi(int *hits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curandState s;
  curand_init(42, i, 0, &s);
  int c = 0;
  for (int k = 0; k < n; ++k) {
    float x = uniform(&s, -1, 1), y = uniform(&s, -1, 1);
    c += x * x + y * y < 1;
  }
  hits[i] = c;
}
int main() {
  int *hits; cudaMallocManaged(&hits, 256 * sizeof(int));
  pi<<<2, 128>>>(hits, 100); cudaDeviceSynchronize();
  printf("hits of 100: %d %d %d %d\n", hits[0], hits[1], hits[2], hits[3]);
}
