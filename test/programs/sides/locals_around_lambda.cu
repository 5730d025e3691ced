// Each side has its own meaning where __CUDA_ARCH__ reaches a lambda through the locals around it.
// flags: --extended-lambda
#include <cassert>

#ifdef __CUDA_ARCH__
#define BY_SIDE(device, host) device
#else
#define BY_SIDE(device, host) host
#endif

__managed__ int result;
template <class F> __global__ void store(F f) { result = f(); }
template <class F> int onDevice(F f) {
  store<<<1, 1>>>(f);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return result;
}

namespace one {
__device__ int value() { return 1; }
} // namespace one
namespace eight {
__device__ int value() { return 8; }
} // namespace eight

static void inTryBlock() try {
  constexpr int kSide = BY_SIDE(5, 6);
  assert(onDevice([] __device__ { return kSide; }) == 5);
} catch (...) {
  throw;
}

int main() {
  using namespace BY_SIDE(one, eight);
  char buffer[BY_SIDE(2, 16)];
  constexpr int kSize = sizeof buffer;
  const int zero = result;
  assert(onDevice([zero] __device__ { return zero + value() + kSize; }) == 3);
  inTryBlock();
}
