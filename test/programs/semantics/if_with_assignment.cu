// lowered: all
// A condition may be an assignment of a ?:, and still guards its body.
#include <cstdio>
__global__ void k(const bool *mask, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool ok;
  if ((ok = i < n ? mask[i] : false)) out[i] = 5;
}
int main() {
  bool *mask; int *out;
  cudaMallocManaged(&mask, 64); cudaMallocManaged(&out, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) { mask[i] = i % 2; out[i] = 0; }
  k<<<1, 64>>>(mask, out, 50); cudaDeviceSynchronize();
  printf("%d %d %d %d\n", out[0], out[1], out[49], out[51]);
}
