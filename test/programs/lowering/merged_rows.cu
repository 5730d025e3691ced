// Indices keep their values into and out of code that knows a thread only by its linear index.
// lowered: all
#include <cstdio>

#define LINEAR int(threadIdx.y * blockDim.x + threadIdx.x)

__global__ void into(int *out, unsigned) {
  __shared__ int s[256];
  const int l = threadIdx.y * blockDim.x + threadIdx.x, c = threadIdx.x % 4 + threadIdx.y;
  s[l] = c;
  __syncthreads();
  out[l] = s[l] + c;
}

__global__ void outOf(int *out, unsigned) {
  __shared__ int s[256];
  const int l = threadIdx.y * blockDim.x + threadIdx.x, c = l % 7;
  s[l] = l;
  __syncthreads();
  out[threadIdx.x + 16 * (15 - threadIdx.y)] = s[c];
}

// The start of a row passes 2^31 between the second row and the third.
__global__ void wrapping(int *out, unsigned start) {
  __shared__ int s[256];
  s[LINEAR] = 1;
  __syncthreads();
  const int row = threadIdx.y * blockDim.x + start;
  if (row + int(threadIdx.x) < 200) out[LINEAR] = s[0];
}

template <class Expected> int check(const char *name, void (*kernel)(int *, unsigned), Expected expected) {
  int *out, wrong = 0;
  cudaMallocManaged(&out, 1024);
  cudaMemset(out, 0, 1024);
  kernel<<<1, dim3(16, 16)>>>(out, 0x7fffffe0u);
  wrong += cudaDeviceSynchronize() != cudaSuccess;
  for (int l = 0; l < 256; ++l) wrong += out[l] != expected(l);
  printf("%s: %d wrong\n", name, wrong);
  return wrong != 0;
}

int main() {
  return check("into", into, [](int l) { return 2 * (l % 4 + l / 16); }) +
         check("outOf", outOf, [](int l) { return (l % 16 + 16 * (15 - l / 16)) % 7; }) +
         check("wrapping", wrapping, [](int l) { return int(l >= 32); });
}
