// g++ and Clang lay this closure out differently, since only Clang deduces the typedef's alignment.
// flags: --extended-lambda -ccbin g++
#include <cassert>

template <class F> __global__ void run(F f) { f(); }
typedef int Aligned __attribute__((aligned(8)));

int main() {
  int *out, one = 1;
  cudaMallocManaged(&out, sizeof *out);
  float4 zeros = {};
  Aligned seven = 7;
  auto copy = seven;
  run<<<1, 1>>>([out, zeros, one, copy] __device__ {
    __syncthreads();
    *out = one + copy + zeros.x;
  });
  assert(cudaDeviceSynchronize() == cudaSuccess && *out == 8);
}
