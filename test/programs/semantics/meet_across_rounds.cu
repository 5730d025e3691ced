// From sm_70 on, the lanes of a mask meet though they are in different rounds, or some have left the loop.
#include <cstdio>
__global__ void rounds(int *out) {
  int lane = threadIdx.x;
  for (int k = 0; k < 2; k++)
    if (k == (lane & 1)) out[lane] = __shfl_xor_sync(~0u, lane + 100, 1);
}
__global__ void catchUp(int *out, int n) {
  __shared__ int s[32];
  int lane = threadIdx.x;
  s[lane] = -1;
  __syncwarp();
  for (int i = lane; i < n; i += 32) { s[lane] = lane + 100; __syncwarp(); out[lane] = s[lane ^ 16]; }
  if (lane >= n) { s[lane] = lane + 100; __syncwarp(); out[lane] = s[lane ^ 16]; }
}
int main() {
  int *out, a = 0, b = 0;
  cudaMallocManaged(&out, 128);
  rounds<<<1, 32>>>(out), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) a += out[t] != (t ^ 1) + 100;
  catchUp<<<1, 32>>>(out, 16), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) b += out[t] != (t ^ 16) + 100;
  printf("%d and %d wrong\n", a, b);
  return a || b;
}
