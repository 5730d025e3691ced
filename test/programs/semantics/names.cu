// A lowered form stands in the kernel, but each name in it must mean what it meant where it was written.
#include "per_thread.h"

// A function of an unnamed namespace is called, not the global one of the same name.
__device__ float weight(float x) { return x; }
namespace {
__device__ float weight(float x) { return 2 * x; }
__global__ void anonymousNamespaceFunction(int *o) { o[threadIdx.x] = weight(o[threadIdx.x]); }
}

// A helper of an unnamed namespace may have the name of a function of the C library.
namespace {
__device__ float gamma(float x) { return x * x; }
__global__ void anonymousNamespaceLibmName(int *o) { o[threadIdx.x] = gamma(o[threadIdx.x]); }
}

// A variable of an unnamed namespace is used, not the global one of the same name.
__device__ int table[2] = {1, 1};
namespace {
__device__ int table[2] = {5, 7};
__global__ void anonymousNamespaceVariable(int *o) { o[threadIdx.x] += table[threadIdx.x & 1]; }
}

// A global typedef that ends in _t keeps its meaning in a kernel that has another of that name.
typedef unsigned long long index_t;
__device__ int high(int x) { index_t wide = x; wide *= 1u << 30; return wide / (1u << 29); }
template <class index_t> __global__ void typedefHidden(index_t *o) { o[threadIdx.x] = high(o[threadIdx.x]); }

// ::f stays ::f, whatever a using-directive brings in.
template <class T> __device__ T mass(T x) { return 2 * x; }
namespace fast { __device__ float mass(float x) { return x; } }
using namespace fast;
__global__ void usingDirectiveRival(int *o) { o[threadIdx.x] = ::mass(float(o[threadIdx.x])); }

// A const lvalue chooses forwarded(const T &) over a forwarding pack.
template <class... A> __device__ float forwarded(A &&...) { return -1; }
__device__ float forwarded(const float &x) { return 2 * x; }
__global__ void variadicRival(int *o) { const float x = o[threadIdx.x]; o[threadIdx.x] = forwarded(x); }

// Leaving out a default argument does not let another overload win.
__device__ float defaulted(float x, float by = 3) { return x * by; }
__device__ int helper(int x) { return defaulted(x); }
__device__ float defaulted(float x) { return -1; }
__global__ void defaultArgumentRival(int *o) { o[threadIdx.x] = helper(o[threadIdx.x]); }

// T::template f<3>(x) compiles when T is defined after the kernel.
template <class Op> __global__ void dependentStaticTemplate(int *o) { o[threadIdx.x] = Op::template apply<3>(o[threadIdx.x]); }
struct Scale { template <int K> static __device__ float apply(float x) { return K * x; } };

// A friend that a helper calls is not hidden by a parameter of the kernel.
struct V { float x; friend __device__ float length(const V &v) { return 2 * v.x; } };
__device__ int size(int x) { return length(V{float(x)}); }
__global__ void friendHiddenByParameter(int *o, int length) { if (threadIdx.x < length) o[threadIdx.x] = size(o[threadIdx.x]); }

// A struct whose name is also that of a variable or a function can be named.
struct range { int lo, hi; };
__device__ struct range range = {1, 5};
__global__ void tagHidden(int *o) { struct range r = range; r.hi += threadIdx.x; __syncthreads(); (threadIdx.x & 1 ? r.lo : r.hi) += 0; struct range *p = (struct range *)o; if (threadIdx.x < 32) p[threadIdx.x] = r; }

// A trait may be specialised between a kernel template and its launch.
template <class T> struct Wide { typedef T type; };
template <class T> struct Sum { typename Wide<T>::type v; };
template <class T> __global__ void traitSpecialisedAfterKernel(int *o) { Sum<T> s; s.v = o[threadIdx.x]; s.v *= 100; o[threadIdx.x] = s.v; }
template <> struct Wide<char> { typedef int type; };

// A local struct keeps its nested types and constants.
template <class C> __device__ float scaled(C c) { return typename C::type(c.v) * C::factor; }
__global__ void localStructMembers(int *o) {
  struct Config { typedef float type; enum { factor = 3 }; int v; };
  Config c = {o[threadIdx.x]};
  o[threadIdx.x] = scaled(c);
}

int main() {
  CHECK(2 * t, anonymousNamespaceFunction<<<1, 64>>>(o));
  CHECK(t * t, anonymousNamespaceLibmName<<<1, 64>>>(o));
  CHECK(t + (t & 1 ? 7 : 5), anonymousNamespaceVariable<<<1, 64>>>(o));
  CHECK(2 * t, typedefHidden<<<1, 64>>>(o));
  CHECK(2 * t, usingDirectiveRival<<<1, 64>>>(o));
  CHECK(2 * t, variadicRival<<<1, 64>>>(o));
  CHECK(3 * t, defaultArgumentRival<<<1, 64>>>(o));
  CHECK(3 * t, dependentStaticTemplate<Scale><<<1, 64>>>(o));
  CHECK(2 * t, friendHiddenByParameter<<<1, 64>>>(o, 64));
  CHECK(t & 1 ? 5 + t / 2 : 1, tagHidden<<<1, 64>>>(o));
  CHECK(100 * t, traitSpecialisedAfterKernel<char><<<1, 64>>>(o));
  CHECK(3 * t, localStructMembers<<<1, 64>>>(o));
  return wrong != 0;
}
