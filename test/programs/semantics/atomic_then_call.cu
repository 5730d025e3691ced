// lowered: all
// A thread sees its own atomicAdd from inside a call that is not inlined.
#include <cstdio>
__device__ int totals[64], seen[64];
__noinline__ __device__ int total(int i) { return totals[i]; }
__global__ void k() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals[i], i + 5);
  seen[i] = total(i);
}
int main() {
  int out[64];
  k<<<1, 64>>>(); cudaMemcpyFromSymbol(out, seen, sizeof out);
  printf("%d %d\n", out[0], out[1]);
}
