// A lowered form stands for what the source means, not for what its words usually mean.
// lowered: all
#include "per_thread.h"
#include "system_header.h"

#include <type_traits>

#define T threadIdx.x

// The bound of a loop over an array is no token of the source.
#define FINE 1
__global__ void rangeBound(int *o) {
  int x[4] = {o[T], 2, 3, 4}, y[4] = {}, sum = 0;
  for (int v : FINE ? x : y)
    sum += v;
  o[T] = sum;
}

__global__ void othersMaker(int *o) { o[T] = make_Span(o[T], 5).hi; }
__global__ void othersMax(int *o) { o[T] = serial::max(0xfffffff0u, unsigned(o[T])); }

// Neither a switch nor a comparison ahead of an overload calls it.
enum class Colour { Any, Red };
__device__ bool isRed(Colour colour) { return colour == Colour::Red; }
__device__ bool operator==(Colour a, Colour b) { return int(a) == int(b) || !int(a) || !int(b); }
__global__ void enumerations(int *o) {
  const Colour colour = Colour(o[T] & 1);
  switch (colour) {
  case Colour::Any: o[T] = 10; break;
  case Colour::Red: o[T] = 20;
  }
  o[T] += isRed(colour);
}

namespace outer {
inline namespace v1 {
__device__ __noinline__ int get(const int *p) { return *p; }
template <class V> __device__ __noinline__ int pass(V v) { return v; }
}
__device__ __noinline__ int get(int *p) { return *p + 1; }
__device__ __noinline__ int pass(int v) { return v + 1; }
}
__global__ void inlineNamespace(int *o) { const int x = o[T]; o[T] = outer::get(&x) + outer::v1::pass(x); }

// A private member stays private to the templates that ask.
class Hidden { int bonus; public: __device__ int set(int v) { return bonus = v; } };
template <class V> __device__ auto probe(V &v, int) -> decltype(v.bonus) { return 1000; }
template <class V> __device__ int probe(V &, long) { return 2000; }
class Plain { int held; public: __device__ int set(int v) { return held = v; } };
template <class V> __device__ __noinline__ int ask(V &v) { return probe(v, 0) + 100 * std::is_aggregate<V>::value; }
__global__ void privateMembers(int *o) { Hidden a; Plain b; o[T] = a.set(o[T]) + b.set(0); o[T] += ask(a) + ask(b); }

__device__ int second(const int *p) { struct Padded { char c; int v; }; return ((const Padded *)p)[1].v; }
#pragma pack(push, 1)
__global__ void underPack(int *o) { const int four[4] = {0, 1, 2, o[T]}; o[T] = second(four); }
#pragma pack(pop)

__global__ void signOfZero(float *f) { f[T] = -0.0f; }
__global__ void addZero(float *f) { atomicAdd(f + T, T & 1 ? 0.0f : -0.0f); }

struct Buffers { int *__restrict__ p[2]; };
template <class P> struct View { P p; };
__device__ View<const int *__restrict__> view;
__global__ void restricted(int *o) {
  int own = 0;
  Buffers buffers{{&own, o + T}};
  for (int *p : buffers.p)
    *p += 7;
  auto copy = view;
  copy.p = &own;
  o[T] += *copy.p;
}

// What a helper relies on may come after the kernel.
template <class V> __device__ V convert(V x) { return x; }
__device__ float add(float x, float y);
__device__ int usesSpecialisation(int), usesDefault(int);
__global__ void declaredLater(int *o) { o[T] = usesSpecialisation(o[T]) + usesDefault(o[T]); }
template <> __device__ float convert<float>(float x) { return x * 2; }
__device__ float add(float x, float y = 3) { return x + y; }
__device__ int usesSpecialisation(int v) { return convert(float(v)); }
__device__ int usesDefault(int v) { return add(v); }

// Converted arguments would lead to a rival, or not lead to a friend.
template <class V> __device__ V scale(V x, float s) { return x * s; }
template <class V> __device__ V scale(V x, V s) { return x * s + 1; }
struct Value { double v; };
struct Proxy {
  const int *p;
  __device__ operator Value() const { return {double(*p)}; }
  friend __device__ double twice(Value a) { return a.v * 2; }
};
__device__ int convertsArguments(const int *p) { return scale(float(*p), 2) + twice(Proxy{p}); }
__global__ void convertedArguments(int *o) { o[T] = convertsArguments(o + T); }

// Classes that lack a member which a copy of ours would need.
struct Tag { explicit Tag() = default; int a; };
struct Tagged { Tag tag; int b; };
struct Inner { int a; Inner() = delete; __device__ Inner(int a) : a(a) {} };
struct Outer { Inner x; int y; };
struct Unmoved {
  int a;
  __device__ Unmoved(int a) : a(a) {}
  Unmoved(const Unmoved &) = default;
  Unmoved &operator=(const Unmoved &) = default;
  Unmoved &operator=(Unmoved &&) = delete;
};
__device__ Outer makeOuter(const int *v) { if (*v & 1) return {Inner(*v), 1}; return {Inner(1), *v}; }
__device__ Unmoved makeUnmoved(const int *v) { if (*v & 1) return Unmoved(1); return Unmoved(2); }
__global__ void missingMembers(int *o) {
  const Tagged tagged = Tagged();
  const Outer made = makeOuter(o + T);
  o[T] = tagged.tag.a + made.x.a + made.y + makeUnmoved(o + T).a;
}

int main() {
  CHECK(t + 9, rangeBound<<<1, 64>>>(o));
  CHECK(t + 5, othersMaker<<<1, 64>>>(o));
  CHECK(t, othersMax<<<1, 64>>>(o));
  CHECK(t & 1 ? 21 : 10, enumerations<<<1, 64>>>(o));
  CHECK(2 * t, inlineNamespace<<<1, 64>>>(o));
  CHECK(t + 4000, privateMembers<<<1, 64>>>(o));
  CHECK(t, underPack<<<1, 64>>>(o));
  CHECK(t & 1 ? 0 : 1u << 31, signOfZero<<<1, 64>>>((float *)o), addZero<<<1, 64>>>((float *)o));
  CHECK(t + 14, restricted<<<1, 64>>>(o));
  CHECK(3 * t + 3, declaredLater<<<1, 64>>>(o));
  CHECK(4 * t, convertedArguments<<<1, 64>>>(o));
  CHECK(t + 3 - (t & 1), missingMembers<<<1, 64>>>(o));
  return wrong;
}
