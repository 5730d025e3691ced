// lowered: all
// The counter of an accumulating loop may be a pointer.
#include <cstdio>
__global__ void horner(const float *coef, int m, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (const float *p = coef; p < coef + m; ++p) sum = sum * x[i] + *p;
  y[i] = sum;
}
int main() {
  float *c, *x, *y;
  cudaMallocManaged(&c, 6 * 4); cudaMallocManaged(&x, 64 * 4); cudaMallocManaged(&y, 64 * 4);
  for (int i = 0; i < 6; ++i) c[i] = i + 1;
  for (int i = 0; i < 64; ++i) x[i] = i % 4;
  horner<<<1, 64>>>(c, 6, x, y); cudaDeviceSynchronize();
  printf("%g %g %g\n", y[0], y[1], y[2]);
}
