// lowered: all
// A call that stays a call may write through, or keep, a pointer that it reads in any way.
#include "per_thread.h"

__device__ __noinline__ int *choose(int first, int *p, int *q) { return first ? p : q; }
__global__ void keptByChoice(int *o) {
  int a = 1, b = 2;
  int *chosen = choose(threadIdx.x & 1, &a, &b);
  __syncthreads();
  *chosen = threadIdx.x;
  o[threadIdx.x] = 100 * a + b;
}

__device__ __noinline__ void addTo(int *a, int *b, bool first) { int *p = first ? a : b; *p += 10; }
__global__ void writtenByChoice(int *o, int start) {
  int x = start, y = 0;
  addTo(&x, &y, threadIdx.x & 1);
  o[threadIdx.x] = x;
}

template <class Pointer> __device__ void add(const Pointer &p, int v) { *p += v; }
__device__ __noinline__ void update(int *a, int v) { add(a, v); }
__global__ void passedByReference(int *o, int start) { int x = start; update(&x, threadIdx.x); o[threadIdx.x] = x; }

__device__ int table[64];
__device__ __noinline__ void set(int i, int v) { static constexpr int (&all)[64] = table; all[i] = v; }
__global__ void throughConstantReference(int *o) { set(threadIdx.x, 5); o[threadIdx.x] = table[threadIdx.x]; }

// A static table is one array, however often its function is called.
__device__ const int *weights() { static const int all[] = {3, 1, 4, 1}; return all; }
__global__ void oneTable(int *o) {
  for (const int *p = weights(); p < weights() + 4; ++p) o[threadIdx.x] += *p;
}

int main() {
  CHECK(t & 1 ? 100 * t + 2 : 100 + t, keptByChoice<<<1, 64>>>(o));
  CHECK(t & 1 ? 11 : 1, writtenByChoice<<<1, 64>>>(o, 1));
  CHECK(t + 1, passedByReference<<<1, 64>>>(o, 1));
  CHECK(5, throughConstantReference<<<1, 64>>>(o));
  CHECK(t + 9, oneTable<<<1, 64>>>(o));
  return wrong != 0;
}
