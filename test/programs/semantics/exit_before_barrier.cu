// findings: shared-race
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
__global__ void underGuard(int *out, int blocks) {
  __shared__ int s[128];
  if (blockIdx.x >= blocks) return;
  int t = threadIdx.x, v = 1;
  s[t] = 0;
  __syncthreads();
  for (int half = 64; half >= 32 && t < half; half /= 2) { __syncthreads(); v += s[t + half]; }
  atomicAdd(s + t, v);
  if (t < 32) out[t] = v;
}
__global__ void inWarp(int *out) {
  __shared__ int s[32];
  int t = threadIdx.x, v = 1;
  for (int half = 16; half > 0 && t < half; half /= 2) { __syncwarp(); v += s[t + half]; }
  s[t] = v;
  if (t == 0) out[0] = v;
}
__global__ void afterAtomic(int *out) {
  __shared__ int s[32];
  int t = threadIdx.x;
  s[t] = 0;
  __syncthreads();
  if (t % 2) { s[t] = atomicAdd(out, 1); return; }
  __syncwarp();
  atomicAdd(out + 1, s[t + 1]);
}
int main() {
  int *out, a = 0, b = 0;
  cudaMallocManaged(&out, 128);
  inElse<<<1, 64>>>(out), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) a += out[t] != 3 * t + 32;
  afterLoop<<<1, 128>>>(out), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) b += out[t] != 4;
  underGuard<<<1, 128>>>(out, 1), cudaDeviceSynchronize();
  for (int t = 0; t < 32; t++) b += out[t] != 4;
  inWarp<<<1, 32>>>(out), cudaDeviceSynchronize();
  b += out[0] != 32;
  out[0] = out[1] = 0;
  afterAtomic<<<1, 32>>>(out), cudaDeviceSynchronize();
  b += out[1] != 15 * 16 / 2;
  printf("%d and %d wrong\n", a, b);
  return a || b;
}
