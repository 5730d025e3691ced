// lowered: all
// A variable that holds 0 is no null pointer constant, so the call takes the integer overload.
#include <cstdio>
__device__ float load(size_t index) { return index + 1.5f; }
__device__ float load(const float *p) { return *p; }
__global__ void k(float *out) { int first = 0; out[0] = load(first); }
int main() {
  float *out; cudaMallocManaged(&out, 4);
  k<<<1, 1>>>(out); cudaDeviceSynchronize();
  printf("%g\n", *out);
}
