// lowered: all
// A short initialiser fills the rest of a local array of enums with zeros.
#include <cstdio>
enum State { Idle, Busy };
__global__ void k(int *out) {
  State s[4] = {};
  s[threadIdx.x & 3] = Busy;
  out[threadIdx.x] = s[0] + 2 * s[1];
}
int main() {
  int *out; cudaMallocManaged(&out, 4 * sizeof(int));
  k<<<1, 4>>>(out); cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[1], out[2]);
}
