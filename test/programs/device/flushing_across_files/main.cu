// flags: -rdc=true --ftz=true
// A function of another file flushes subnormal floats and keeps subnormal doubles.
#include <cstdio>

__device__ float square(float x);
__device__ double square(double x);

__global__ void both(float *narrow, double *wide) { *narrow = square(*narrow), *wide = square(*wide); }

int main() {
  float *narrow;
  double *wide;
  cudaMallocManaged(&narrow, sizeof *narrow), cudaMallocManaged(&wide, sizeof *wide);
  *narrow = 1e-20f, *wide = 1e-155;
  both<<<1, 1>>>(narrow, wide);
  cudaDeviceSynchronize();
  printf("%.4g %.4g\n", *narrow, *wide);
  cudaFree(narrow), cudaFree(wide);
}
