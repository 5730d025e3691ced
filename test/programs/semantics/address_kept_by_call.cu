// lowered: all
// A local stays at one address for its whole life, even where a call keeps that address in a
// variable that is none of its arguments.
#include <cstdio>
__shared__ int *counters[64];
__noinline__ __device__ void enrol(int *p) { counters[threadIdx.x] = p; }
__global__ void k(int *out) {
  int count = threadIdx.x;
  enrol(&count);
  __syncthreads();
  *counters[threadIdx.x] += 1000;
  __syncthreads();
  out[threadIdx.x] = count;
}
int main() {
  int *out; cudaMallocManaged(&out, 64 * sizeof(int));
  k<<<1, 64>>>(out); cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[1]);
}
