// flags: --ftz=true
// Subnormal floats are flushed behind a pointer to a function, and in Thrust's and CUB's algorithms.
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

__device__ float square(float x) { return x * x; }
__device__ float (*function)(float) = square;

__global__ void throughPointer(float *x) { *x = function(*x); }

struct Square {
  __device__ float operator()(float x) const { return x * x; }
};

int main() {
  float *x;
  cudaMallocManaged(&x, 5 * sizeof(float));
  x[0] = x[1] = 1e-20f, x[2] = x[3] = 1e-40f;
  throughPointer<<<1, 1>>>(x);
  thrust::transform(thrust::device, x + 1, x + 2, x + 1, Square());
  void *storage = nullptr;
  size_t bytes;
  cub::DeviceReduce::Sum(storage, bytes, x + 2, x + 4, 2);
  cudaMalloc(&storage, bytes);
  cub::DeviceReduce::Sum(storage, bytes, x + 2, x + 4, 2);
  cudaDeviceSynchronize();
  printf("pointer %g, Thrust %g, CUB %g, host %.3g\n", x[0], x[1], x[4], x[2] + x[3]);
  cudaFree(storage), cudaFree(x);
}
