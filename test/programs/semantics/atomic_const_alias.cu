// lowered: all
// A thread sees its own atomicAdd through a pointer to const that aliases the target.
#include <cstdio>
__device__ int seen[64];
__global__ void k(int *a, const int *b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&a[i], 5);
  seen[i] = b[i];
}
int main() {
  int *a, out[64]; cudaMalloc(&a, sizeof out); cudaMemset(a, 0, sizeof out);
  k<<<1, 64>>>(a, a); cudaMemcpyFromSymbol(out, seen, sizeof out);
  printf("%d %d\n", out[0], out[1]);
}
