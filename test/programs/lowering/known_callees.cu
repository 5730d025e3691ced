// Kernels lower through functions that a constant expression picks or a template argument names,
// and through classes that are declared after them.
// lowered: all
#include <cassert>

using Step = int (*)(int);
__device__ int twice(int x) { return 2 * x; }
template <int amount, class T> __device__ T plus(T x) { return x + amount; }
template <Step first> __device__ int thenNegated(int x) { return -first(x); }
constexpr __device__ Step stepFor(int kind) { return kind == 0 ? twice : plus<5, int>; }

__managed__ int out[64];

template <int kind> __global__ void picked() {
  __shared__ int values[64];
  constexpr Step step = stepFor(kind);
  values[threadIdx.x] = step(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = values[63 - threadIdx.x];
}

template <Step step> __global__ void named() { out[threadIdx.x] = step(threadIdx.x); }

// A lambda that becomes a pointer is reached through a function that has no body of its own.
__device__ int apply(Step step, int x) { return step(x); }
__global__ void lambdas() {
  constexpr Step tripled = [](auto x) { return 3 * x; };
  out[threadIdx.x] = apply([](int x) { return x + 100; }, threadIdx.x) + tripled(threadIdx.x);
}

template <class Operator> __global__ void generic() {
  __shared__ typename Operator::Stage::Storage storage;
  Operator()(storage);
}

template <class T> struct Tile {
  struct Storage {
    T values[64];
  };
};

struct Reverser {
  using Stage = Tile<int>;
  __device__ void operator()(Stage::Storage &storage) const {
    storage.values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = storage.values[63 - threadIdx.x];
  }
};

int third() {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return out[3];
}

int main() {
  picked<0><<<1, 64>>>();
  assert(third() == 120);
  picked<1><<<1, 64>>>();
  assert(third() == 65);
  named<plus<1, int>><<<1, 64>>>();
  assert(third() == 4);
  named<plus<2, int>><<<1, 64>>>();
  assert(third() == 5);
  named<thenNegated<plus<3, int>>><<<1, 64>>>();
  assert(third() == -6);
  lambdas<<<1, 64>>>();
  assert(third() == 112);
  generic<Reverser><<<1, 64>>>();
  assert(third() == 60);
}
