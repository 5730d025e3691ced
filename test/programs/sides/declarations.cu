// Every kind of declaration means to each side what that side's view of __CUDA_ARCH__ says, also
// where it only depends on another that differs.
#include <cassert>
#include <type_traits>

#ifdef __CUDA_ARCH__
#define TARGET __CUDA_ARCH__
#else
#define TARGET 0
#endif

constexpr int kArch = TARGET;
constexpr int kStages = kArch >= 800 ? 4 : 2;
enum { kLanes = kArch ? 32 : 1 };
using Word = std::conditional_t<(kArch > 0), long, char>;
template <class T> constexpr int kWidth = sizeof(T) + kArch;
__host__ __device__ constexpr int archOfCaller() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}
__host__ __device__ int byDefault(int arch = TARGET) { return arch; }
struct Member {
  int arch = TARGET;
};
struct Initialised {
  int arch;
  __host__ __device__ Initialised() : arch(TARGET) {}
};
struct Old { static constexpr int items = 12; };
struct New { static constexpr int items = 24; };
template <int From> struct Tuning {
  using Chosen = std::conditional_t<(TARGET < From), Old, New>;
};
template <int Rows, int Columns> struct Shape { static constexpr int size = 0; };
#if __CUDA_ARCH__ >= 750
template <int Rows> struct Shape<Rows, 8> { static constexpr int size = Rows * 16; };
__host__ __device__ int overloaded(float) { return 1; }
#endif
__host__ __device__ int overloaded(double) { return 2; }

#ifdef __CUDA_ARCH__
#define UNROLLED #pragma unroll
#else
#define UNROLLED
#endif

template <class T> __host__ __device__ void expect(bool onDevice) {
  const int arch = onDevice ? 900 : 0;
  assert(kStages == (onDevice ? 4 : 2));
  assert(kLanes == (onDevice ? 32 : 1));
  assert(sizeof(Word) == (onDevice ? 8 : 1));
  assert(kWidth<int> == 4 + arch);
  assert((std::integral_constant<int, archOfCaller()>::value == arch));
  assert(byDefault() == arch && Member().arch == arch && Initialised().arch == arch);
  assert(T::Chosen::items == (onDevice ? 24 : 12));
  assert((Shape<4, 8>::size == (onDevice ? 64 : 0)));
  UNROLLED
  for (int i = 0; i < 2; ++i)
    assert(overloaded(1.0F) == (onDevice ? 1 : 2));
}

// Device variables exist once, and start with the device's values.
__device__ int external = kArch;
static __constant__ int internal[2] = {kArch, 1};
namespace {
__managed__ int managed = kStages;
__device__ int zeroed;
} // namespace
template <class T> __device__ T generic = kArch;

template <class T> __global__ void check() {
  expect<T>(true);
  assert(external == 1 && internal[0] == 900 && internal[1] == 2 && generic<int> == 3);
  zeroed = managed++;
}

template <class F> __global__ void apply(F function, int *out) { *out = function(); }

// The host's static constructors run once.
int constructions = 0;
const int kOnce = ++constructions;

// Kernels with lambdas are told apart, whichever of them a side comes to need first.
static void launchLambdas(int *out) {
  constexpr int local = kArch + 1;
  const auto first = [] __device__ { return local; };
  const auto second = [] __device__ { return 2; };
  apply<<<1, 1>>>([=] __device__ { return second() + 1; }, out + 2);
  apply<<<1, 1>>>(first, out);
  apply<<<1, 1>>>(second, out + 1);
}

int main() {
  expect<Tuning<800>>(false);
  assert(constructions == 1 && managed == 4);
  int value = 0;
  assert(cudaMemcpyFromSymbol(&value, external, 4) == cudaSuccess && value == 900);
  const int values[] = {1, 2, 3};
  cudaMemcpyToSymbol(external, values, 4);
  cudaMemcpyToSymbol(internal, values + 1, 4, 4);
  cudaMemcpyToSymbol(generic<int>, values + 2, 4);
  assert(cudaLaunchKernel((void *)check<Tuning<800>>, 1, 1, nullptr, 0, 0) == cudaSuccess);
  assert(cudaMemcpyFromSymbol(&value, zeroed, 4) == cudaSuccess && value == 4 && managed == 5);

  int *out;
  cudaMallocManaged(&out, 3 * sizeof(int));
  launchLambdas(out);
  assert(cudaDeviceSynchronize() == cudaSuccess && out[0] == 901 && out[1] == 2 && out[2] == 3);
}
