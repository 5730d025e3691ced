// lowered: all
// `INT_MAX - col` overflows in no thread, so it must widen to the value that each thread has. The
// key is the usual one for an argmax that prefers the lowest column.
#include <climits>
#include <cstdio>
__global__ void keys(const int *score, long long *out, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int col = i % width;
  out[i] = ((long long)score[i] << 32) | (INT_MAX - col);
}
int main() {
  int *score; long long *out;
  cudaMallocManaged(&score, 128 * 4); cudaMallocManaged(&out, 128 * 8);
  for (int i = 0; i < 128; ++i) score[i] = 7;
  keys<<<1, 128>>>(score, out, 40); cudaDeviceSynchronize();
  printf("%llx %llx\n", out[1], out[41]);
}
