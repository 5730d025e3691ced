// Macros, includes and names that get in the way of editing the text.
#include <cstdio>
#include "once.cuh"

#include "../translation/once.cuh"
#if 0
#include "no such file.h"
#endif

#define NAME halve
#define DIVISOR 2
#include "generic.inc"
#undef NAME
#undef DIVISOR
#define NAME third
#define DIVISOR 3
#include "generic.inc"

#define DEFINE_KERNELS(T)                                                                          \
  __global__ void add_##T(int *result, T amount) { *result += amount; }                            \
  __global__ void share_##T(int *result) {                                                         \
    __shared__ T a[4], b;                                                                          \
    a[threadIdx.x] = b = 2;                                                                        \
    __syncthreads();                                                                               \
    atomicAdd(result, int(a[3 - threadIdx.x] * b));                                                \
  }
DEFINE_KERNELS(float)

template <class A, int, class = void> __global__ void sizes(int *result, A, int = 0) {
  *result += sizeof(A);
}
#define LAUNCH(...) __VA_ARGS__<<<1, 1>>>
#define CALL(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

__device__ int scaled(int x) { return x; }
#define scaled(x) (scaled(x) * 10 / (x))
#define tx threadIdx.x
#define lanes 2
__global__ void defines(int *result) {
#define LOCAL 4
  const int first = LOCAL;
#undef LOCAL
#define LOCAL 5
#pragma unroll
  for (int i = 0; i < lanes; ++i)
    result[tx] += scaled(first + LOCAL + i) + quotient(9, i + 1) + __LINE__;
}

#ifdef NEVER
__global__ void split(long *result) {
#else
__global__ void split(int *result) {
#endif
  *result += LOCAL;
}

struct Counted {
  int copies = 0;
  Counted() = default;
  __host__ __device__ Counted(const Counted &other) : copies(other.copies) {}
  __host__ __device__ ~Counted() {}
};
__global__ void total(int *total, Counted counted, int &same) { *total += ++counted.copies + same; }
__device__ __noinline__ int plain(float x) { return x; }
__global__ void usesPlain(int *result) { *result += plain(2.5F); }

__managed__ int value = 1000;
void show(const char *what) {
  cudaDeviceSynchronize();
  printf("%s: %d at line %d\n", what, value, __LINE__);
}

int main() {
  halve<<<1, 1>>>(&value);
  third<<<1, 1>>>(&value);
  show("included twice");
  CALL(add_float, &value, 2.75F);
  share_float<<<1, 4>>>(&value);
  show("defined by a macro");
  LAUNCH(sizes<double, 1>)(&value, 0);
  show("commas");
  defines<<<1, 1>>>(&value);
  split<<<1, 1>>>(&value);
  usesPlain<<<1, 1>>>(&value);
  show("directives");
  total<<<1, 1>>>(&value, Counted(), value);
  show("names");
  printf("last line %d\n", __LINE__);
}
