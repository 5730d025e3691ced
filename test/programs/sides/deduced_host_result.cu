// Device code gets the device's view of the type that a host function's body decides.
#include <cassert>

auto sample() {
#ifdef __CUDA_ARCH__
  return 1.0f;
#else
  return 1.0;
#endif
}
using Number = decltype(sample());

__managed__ int result;
__device__ __noinline__ int bytes() { return sizeof(Number); }
__global__ void store() { result = bytes(); }

int main() {
  store<<<1, 1>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && result == 4 && sizeof(Number) == 8);
}
