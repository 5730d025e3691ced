// A store that a thread makes before it returns comes before the others pass their barrier, in either arm.
#include <cstdio>
__global__ void inElse(int *out) {
  __shared__ int s[64];
  int t = threadIdx.x, v = t;
  s[t] = -1;
  __syncthreads();
  if (t < 32) { v *= 2; } else { s[t] = v; return; }
  __syncthreads();
  out[t] = v + s[t + 32];
}
__global__ void afterLoop(int *out) {
  __shared__ int s[128];
  int t = threadIdx.x, v = 1;
  s[t] = -1;
  __syncthreads();
  for (int half = 64; half >= 32 && t < half; half /= 2) { __syncthreads(); v += s[t + half]; }
  s[t] = v;
  if (t < 32) out[t] = v;
}
int main() {
  int *out, a = 0, b = 0;
  cudaMallocManaged(&out, 128);
  inElse<<<1, 64>>>(out), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) a += out[t] != 3 * t + 32;
  afterLoop<<<1, 128>>>(out), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) b += out[t] != 4;
  printf("%d and %d wrong\n", a, b);
  return a || b;
}
