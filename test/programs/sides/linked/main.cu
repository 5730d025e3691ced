#include "library.h"

#include <cassert>

static __device__ int counter = 20;

__host__ __device__ void expect(int bytes) {
  const Measure measure, *volatile unknown = &measure;
  assert(scaled(1.5, 2) == 3 * bytes && plus<int>() == 4 + bytes);
  assert(measure.bytes == bytes && unknown->twice() == 2 * bytes);
}

__global__ void check() {
  expect(8);
  assert(initial == 8 && nextOfLibrary() == 18 && counter == 20);
}

int main() {
  expect(1);
  check<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
