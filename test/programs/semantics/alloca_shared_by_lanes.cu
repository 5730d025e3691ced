// Each thread gets a buffer of its own from alloca. The host's use comes first so that the function
// is declared as a built-in by the time of the kernel.
#include <alloca.h>
#include <cstdio>
int earlier(int n) { int *p = (int *)alloca(n * sizeof(int)); return p[0] = n; }
__global__ void k(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int *buffer = (int *)alloca(n * sizeof(int));
  buffer[0] = in[i]; buffer[1] = 5;
  out[i] = buffer[in[i] & 1];
}
int main() {
  int *in, *out; cudaMallocManaged(&in, 1024); cudaMallocManaged(&out, 1024);
  for (int i = 0; i < 256; ++i) in[i] = 2 * i;
  k<<<2, 128>>>(in, out, earlier(9)); cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[1], out[2]);
}
