// What differs between the sides and still fits in one C++ file, and corners of nvcc's dialect.
#include <cassert>

#ifdef __CUDA_ARCH__
constexpr int kArch = __CUDA_ARCH__;
#else
constexpr int kArch = 0;
struct Logger { int kStages = 0; };
#endif
constexpr int kStages = kArch >= 800 ? 4 : 2;
enum Depth { kDepth = kStages * 2 };
template <class T> constexpr int kBytes = sizeof(T);

__host__ __device__ constexpr int side() {
#ifdef __CUDA_ARCH__
  return kBytes<short>;
#else
  return 1;
#endif
}

// Each side has its own static local.
__host__ __device__ int nextId() {
  static int id = 0;
  return ++id;
}

// A template may be invalid in the device's view if nothing instantiates it.
template <class T> struct Angle {
  __host__ __device__ static T of(T x) {
#ifdef __CUDA_ARCH__
    using ::phase;
#define INSIDE_THE_BODY 1
#else
#define INSIDE_THE_BODY 1
#endif
    return phase(x);
  }
};
static_assert(INSIDE_THE_BODY, "");

// A template may look into a type that is completed before its instantiation.
struct Endpoint;
template <int Offset> __device__ int portOf(Endpoint *ends[], Endpoint &other) {
  return ends[0]->port + other.port + Offset;
}
struct Endpoint { int port; };

// PTX that no kernel reaches may be unsupported.
__device__ void unreached() { asm volatile("tcgen05.fence::before_thread_sync;"); }
__device__ void callsUnreached() { unreached(); }

constexpr int warpSize = 32;
template <class T> extern __shared__ T slots[];
template <class T> __shared__ T fixed[warpSize];

template <class T> __global__ void check() {
  fixed<T>[threadIdx.x] = slots<T>[threadIdx.x] = threadIdx.x;
  fixed<char>[threadIdx.x] = 1;
  __syncthreads();
  assert(slots<T>[warpSize - 1] == 31 && fixed<T>[7] == 7 && fixed<char>[3] == 1);
  int stages[kStages];
  assert(sizeof stages == 4 * sizeof(int) && kDepth == 8 && side() == 2);
}

const float kHalf = 0.5F;
#define BLOCK(...) { __VA_ARGS__ }

__global__ void once(Endpoint end) {
  constexpr float quarter = kHalf * kHalf;
  BLOCK(
#pragma unroll
      for (int i = 0; i < 2; ++i) assert(quarter == 0.25F);)
  Endpoint *ends[] = {&end};
  assert(nextId() == 1 && portOf<1>(ends, end) == 7);
}

int main() {
  assert(nextId() == 1 && nextId() == 2 && kStages == 2 && kDepth == 4 && side() == 1);
  check<double><<<1, warpSize, warpSize * sizeof(double)>>>();
  once<<<1, 1>>>({3});
  assert(cudaDeviceSynchronize() == cudaSuccess && nextId() == 3);
}
