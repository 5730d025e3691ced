// A helper that is undefined for some arguments is called only where its guard holds.
// lowered: all
#include "per_thread.h"

struct Unreachable {};
__device__ float radius(Unreachable, int mode) {
  switch (mode) {
  case 5: return 1;
  case 17: return 2;
  case 40: return 3;
  }
  __builtin_unreachable();
}

struct Assumes {};
__device__ float radius(Assumes, int mode) {
  __builtin_assume(mode > 1);
  return mode * 0.125f;
}

struct IndexesText {};
__device__ __noinline__ float radius(IndexesText, int mode) { return "0123456789abcdef"[mode * 999999] - '0'; }

#pragma GCC diagnostic ignored "-Wreturn-type"
struct FallsOff {};
__device__ float radius(FallsOff, int mode) {
  if (mode == 5)
    return 1;
  if (mode == 17)
    return 2;
}

__managed__ int ones[64];

template <class Kind> __global__ void stencil(int *out, const int *in, int n, int mode) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int sum = in[i];
  if (mode > 1)
    if (i - (int)radius(Kind(), mode) >= 0)
      sum += in[i - (int)radius(Kind(), mode)];
  if (i > 0)
    sum += in[i - 1];
  if (i < n - 1)
    sum += in[i + 1];
  out[i] = sum;
}

int main() {
  for (int &one : ones)
    one = 1;
  CHECK(3 - (t % 63 == 0), stencil<Unreachable><<<2, 32>>>(o, ones, 64, 1));
  CHECK(3 - (t % 63 == 0), stencil<Assumes><<<2, 32>>>(o, ones, 64, 1));
  CHECK(3 - (t % 63 == 0), stencil<IndexesText><<<2, 32>>>(o, ones, 64, -2000));
  CHECK(3 - (t % 63 == 0), stencil<FallsOff><<<2, 32>>>(o, ones, 64, 1));
  CHECK(3 - (t % 63 == 0) + (t >= 2), stencil<FallsOff><<<2, 32>>>(o, ones, 64, 17));
  return wrong;
}
