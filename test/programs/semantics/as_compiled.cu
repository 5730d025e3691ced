// flags: -std=c++20
// Constants, layouts and the choice of a constructor are what the compiler makes of the source.
#include "per_thread.h"

__device__ constexpr int stage(int x) { return __builtin_is_constant_evaluated() ? x : x + 100; }
__global__ void constantEvaluated(int *o) { constexpr int n = stage(1); o[threadIdx.x] = n; }

struct Pair { int a, b; };
consteval Pair twice(Pair p) { return {p.a * 2, p.b * 2}; }
__global__ void immediate(int *o) { constexpr Pair one{1, 2}, two = twice(one); Pair p = two; o[threadIdx.x] = threadIdx.x ? p.b : p.a; }

typedef int __attribute__((aligned(16))) WideInt;
__global__ void alignedField(int *o) {
  struct Local { int first; WideInt second; } local;
  memcpy(&local, o, 20);
  __syncthreads();
  o[threadIdx.x] = local.second;
}

template <class T> struct View {
  T value;
  int converted = 0;
  View() = default;
  template <class U> __device__ View(View<U> &other) : value(other.value), converted(1000) {}
};
__device__ int next(const View<int> &given) { View<int> copy = given; return ++copy.value + copy.converted; }
__global__ void templateConstructor(int *o) { View<int> view; view.value = threadIdx.x; o[threadIdx.x] = next(view); }

struct Any { int count; template <class... All> __device__ Any(All &&...) : count(sizeof...(All)) {} };
__device__ int oneMore(const Any &given) { Any copy = given; return ++copy.count; }
__global__ void variadicConstructor(int *o) { Any any(1, 2, 3); o[threadIdx.x] = oneMore(any); }

int main() {
  CHECK(1, constantEvaluated<<<1, 64>>>(o));
  CHECK(t ? 4 : 2, immediate<<<1, 64>>>(o));
  CHECK(4, alignedField<<<1, 64>>>(o));
  CHECK(t + 1, templateConstructor<<<1, 64>>>(o));
  CHECK(4, variadicConstructor<<<1, 64>>>(o));
  return wrong != 0;
}
