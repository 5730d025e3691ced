// lowered: all
// A guarded read of an array in a struct argument is made only under its guard.
#include <cstdio>
struct Limits { int last[4]; };
__global__ void k(int *out, const int *in, Limits limits, int which) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[max(i - 1, 0)] + (which < 4 ? in[min(i, limits.last[which])] : 0);
}
int main() {
  int *in, *out; cudaMallocManaged(&in, 256); cudaMallocManaged(&out, 256);
  for (int i = 0; i < 64; ++i) { in[i] = i; out[i] = 0; }
  k<<<1, 64>>>(out, in, Limits{}, 0x7fffffff); // INT_MAX: no limit
  int status = cudaDeviceSynchronize();
  printf("status %d: %d\n", status, out[9]);
}
