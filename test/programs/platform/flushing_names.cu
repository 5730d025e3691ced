// flags: --ftz=true --expt-relaxed-constexpr
// What makes the standard library flush leaves the program's own names and operators alone. It
// checks itself.
#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

using namespace std;

int visit, variant, optional;

template <class T>
__host__ __device__ bool operator<(const pair<float, T> &a, const pair<float, T> &b) {
  return a.first > b.first;
}

__global__ void check(float tiny, double wide) {
  const float zero = 0;
  assert(wide > 0);
  assert(&std::max(zero, tiny) == &zero);
  assert(!less<>()(zero, tiny));
  assert(make_pair(1.0f, 0) < make_pair(tiny, 0));
  assert(make_pair(0, 1) < make_pair(1, 0));
}

int main() {
  check<<<1, 1>>>(1e-40f, 1e-310);
  return cudaDeviceSynchronize() + visit + variant + optional;
}
