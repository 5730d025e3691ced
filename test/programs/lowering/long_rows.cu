// lowered: all
// Every element of C gets each product once, also when a row of the grid has more than 4096 threads.
#include <cstdio>
__global__ void product(int *c, const int *a, const int *b, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < depth; k++) c[y * n + x] += a[y * depth + k] * b[k * n + x];
}
int main() {
  const int n = 16384, rows = 256, depth = 3;
  int *a, *b, *c;
  cudaMallocManaged(&a, rows * depth * 4), cudaMallocManaged(&b, depth * n * 4), cudaMallocManaged(&c, rows * n * 4);
  for (int i = 0; i < rows * depth; i++) a[i] = 1;
  for (int i = 0; i < depth * n; i++) b[i] = 1;
  cudaMemset(c, 0, rows * n * 4);
  product<<<dim3(n / 16, rows / 16), dim3(16, 16)>>>(c, a, b, n, depth);
  if (cudaDeviceSynchronize()) return 2;
  int wrong = 0;
  for (int i = 0; i < rows * n; i++) wrong += c[i] != depth;
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
