// flags: --ftz=true --expt-relaxed-constexpr
// What makes the standard library flush leaves the program's own names and operators alone. It
// checks itself.
#include <algorithm>
#include <cassert>
#include <string>
#include <tuple>
#include <utility>

using namespace std;

int visit, variant, optional;

template <class T>
__host__ __device__ bool operator<(const pair<float, T> &a, const pair<float, T> &b) {
  return a.first > b.first;
}

template <class... T>
__host__ __device__ bool operator<(const tuple<T...> &a, const tuple<T...> &b) {
  return get<0>(a) > get<0>(b);
}

__global__ void check(float tiny, double wide) {
  const float zero = 0;
  assert(wide > 0);
  assert(&std::max(zero, tiny) == &zero);
  assert(!less<>()(zero, tiny));
  assert(make_pair(1.0f, 0) < make_pair(tiny, 0));
  assert(make_pair(0, 1) < make_pair(1, 0));
  assert(make_pair(0, zero) == make_pair(0, tiny));
  assert(make_tuple(1.0f, 0) < make_tuple(zero, 0) && make_tuple(zero) == make_tuple(tiny));
}

int main() {
  check<<<1, 1>>>(1e-40f, 1e-310);
  return cudaDeviceSynchronize() + visit + variant + optional;
}
