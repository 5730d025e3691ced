// lowered: all
// Constants, copies of parameters and arrays keep their identity, their qualifiers and their bits.
#include "per_thread.h"

#include <math_constants.h>

// A const local with a constant value is one object, alive for its whole scope.
__global__ void addressOfConstLocal(int *o) {
  const int fallback = 7;
  const int *p = o + threadIdx.x;
  if (threadIdx.x & 1) p = &fallback;
  __syncthreads();
  const int v = *p;
  o[threadIdx.x] = v + (p == &fallback ? 100 : 0);
}

// A reference to a static const local stays good after its function returns.
__device__ const int &at(const int *p, int i, int n) {
  static const int outside = 7;
  if (i >= n) return outside;
  return p[i];
}
__global__ void staticConstByReference(int *o) { const int &v = at(o, threadIdx.x, 40); __syncthreads(); o[threadIdx.x] = v + 1; }

// An array of a class with an explicit default constructor compiles.
struct Sum { int v; __device__ explicit Sum(int start = 5) : v(start) {} };
__global__ void arrayOfExplicitDefault(int *o) { Sum s[2]; s[threadIdx.x & 1].v += threadIdx.x; o[threadIdx.x] = s[0].v + s[1].v; }

// An array of aggregates whose member has an explicit default constructor compiles.
struct E { int v; __device__ explicit E() : v(4) {} };
struct W { E e; int n; };
__global__ void arrayWithExplicitMember(int *o) { W w[2]; w[threadIdx.x & 1].e.v += threadIdx.x; o[threadIdx.x] = w[0].e.v + w[1].e.v; }

// A copy of a const parameter can have its non-const operator() called.
struct Scale { float by; __device__ float operator()(float x) { return by * x; } };
__device__ int apply(Scale f, int x) { return f(x); }
__global__ void constFunctorParameterCopy(int *o, const Scale s) { o[threadIdx.x] = apply(s, o[threadIdx.x]); }

// A copy of a const parameter is not const, and so chooses the overload that is not.
struct S { float v; __device__ float get() { return v + 1; } __device__ float get() const { return v + 2; } };
__global__ void copyOfConstParameter(int *o, const S s) { S mine = s; o[threadIdx.x] = mine.get(); }

// A plain copy of a __restrict__ parameter binds to a reference to a plain pointer.
__device__ __noinline__ int peek(int *&cursor) { return cursor[threadIdx.x]; }
__global__ void copyOfRestrictParameter(int *__restrict__ o) { int *cursor = o; o[threadIdx.x] = 2 * peek(cursor); }

// A constant NaN keeps its bits.
__global__ void nanPayload(int *o) {
  const float empty = __builtin_bit_cast(float, 0xffffffffu);
  o[threadIdx.x] = threadIdx.x == 0 ? __float_as_int(empty) : threadIdx.x == 1 ? __float_as_int(CUDART_NAN_F) : __float_as_int(__uint_as_float(0xffffffffu));
}

// A copy constructor that only copies the members may run any number of times.
struct Vec {
  float x, y;
  __device__ Vec(float x, float y) : x(x), y(y) {}
  __device__ Vec(const Vec &other) : x(other.x) { y = other.y; }
};
struct Ray { Vec from, to; };
__global__ void copiedByHand(int *o) {
  const int t = threadIdx.x;
  const Vec chosen = t & 1 ? Vec(t, 1) : Vec(2, t);
  const Ray ray = {chosen, Vec(5, 6)}, again = ray;
  __syncthreads();
  o[t] = again.from.x * again.from.y + again.to.x;
}

int main() {
  CHECK((t & 1 ? t : 2 * t) + 5, copiedByHand<<<1, 64>>>(o));
  CHECK(t & 1 ? 107 : t, addressOfConstLocal<<<1, 64>>>(o));
  CHECK(t < 40 ? t + 1 : 8, staticConstByReference<<<1, 64>>>(o));
  CHECK(t + 10, arrayOfExplicitDefault<<<1, 64>>>(o));
  CHECK(t + 8, arrayWithExplicitMember<<<1, 64>>>(o));
  CHECK(3 * t, constFunctorParameterCopy<<<1, 64>>>(o, Scale{3}));
  CHECK(11, copyOfConstParameter<<<1, 64>>>(o, S{10}));
  CHECK(2 * t, copyOfRestrictParameter<<<1, 64>>>(o));
  CHECK(t == 1 ? 0x7fffffff : -1, nanPayload<<<1, 64>>>(o));
  return wrong != 0;
}
