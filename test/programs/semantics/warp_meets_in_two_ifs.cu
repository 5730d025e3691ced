// From sm_70 on, lanes meet at different calls with the same mask, even in two separate ifs.
#include <cstdio>
__global__ void k(int *out) {
  __shared__ int box[32];
  int t = threadIdx.x;
  box[t] = 0;
  __syncthreads();
  if (t % 2 == 1) { __syncwarp(); out[t] = box[t - 1]; }
  if (t % 2 == 0) { box[t] = t + 5; __syncwarp(); }
}
int main() {
  int *out; cudaMallocManaged(&out, 32 * sizeof(int));
  k<<<1, 32>>>(out); cudaDeviceSynchronize();
  printf("%d %d\n", out[1], out[3]);
}
