// lowered: all
// The object of a call to a static member is evaluated.
#include <cstdio>
struct Chunk { int v[4]; __device__ static int size() { return 4; } };
__global__ void k(const Chunk *first, int *out) {
  const Chunk *p = first;
  int n = (p++)->size();
  out[0] = n; out[1] = p - first;
}
int main() {
  int *out; cudaMallocManaged(&out, 64);
  k<<<1, 1>>>((Chunk *)out, out); cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[1]);
}
