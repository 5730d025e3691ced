// lowered: all
// A cast gives an array another row length.
#include <cstdio>
__global__ void k(int *out) {
  __shared__ int tile[8][16];
  int t = threadIdx.x;
  tile[t / 16][t % 16] = t;
  __syncthreads();
  out[t] = reinterpret_cast<int(*)[8]>(tile)[t % 8][1];
}
int main() {
  int *out; cudaMallocManaged(&out, 128 * sizeof(int));
  k<<<1, 128>>>(out); cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[1], out[2]);
}
