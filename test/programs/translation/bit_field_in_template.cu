// Arithmetic on a narrow unsigned bit-field is done in int, in a template too.
#include <cstdio>

struct Bits { unsigned low : 3; };

__device__ int isSigned(int) { return 1; }
__device__ int isSigned(unsigned) { return 0; }

template <class T> __global__ void promote(T *results) {
  Bits bits = {2};
  results[0] = isSigned(+bits.low) + isSigned(~bits.low) + isSigned(bits.low + 1);
  results[1] = isSigned(bits.low);
  results[2] = -6 / bits.low;
  results[3] = bits.low / -int(blockDim.x);
}

int main() {
  int *results;
  cudaMallocManaged(&results, 4 * sizeof(int));
  promote<<<1, 1>>>(results);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", results[0], results[1], results[2], results[3]);
  return results[0] != 3 || results[1] != 0 || results[2] != -3 || results[3] != -2;
}
