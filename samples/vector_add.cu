// A first kernel: add two vectors, with one thread for each element.
//
// Most CUDA programs have this shape: allocate device memory, copy the inputs in, launch, and copy
// the result out.
#include "check.h"

#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) // The last block has more threads than there are elements left.
    sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  float *deviceA, *deviceB, *deviceSum;
  CHECK(cudaMalloc(&deviceA, bytes));
  CHECK(cudaMalloc(&deviceB, bytes));
  CHECK(cudaMalloc(&deviceSum, bytes));
  CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  const int threads = 256;
  const int blocks = (n + threads - 1) / threads; // Round up, so that every element is covered.
  add<<<blocks, threads>>>(deviceA, deviceB, deviceSum, n);
  CHECK(cudaGetLastError()); // A launch returns nothing; this is how to learn that it was refused.

  // The launch did not wait for the kernel. This copy does.
  CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceA));
  CHECK(cudaFree(deviceB));
  CHECK(cudaFree(deviceSum));

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += sum[i] != 3.0f * i;
  std::printf("%d blocks of %d threads added %d elements; %d are wrong\n", blocks, threads, n,
              wrong);
  return wrong != 0;
}
