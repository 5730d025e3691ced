// flags: --expt-relaxed-constexpr
// lowered: all
// An operand that is bound to a reference is read only after the other operands have acted.
#include "per_thread.h"

#include <algorithm>
#include <utility>

struct Entry { int count, value; };
__global__ void assigned(int *o) { Entry entry{0, 7}, log[2] = {}; log[entry.count++] = entry; o[threadIdx.x] = log[0].count; }

template <class T> __device__ int visit(T &best) { best += 100; return 50; }
__global__ void greater(int *o) { int best = threadIdx.x; o[threadIdx.x] = std::max(best, visit(best)); }
__global__ void paired(int *o) { float best = threadIdx.x; o[threadIdx.x] = std::make_pair(best, visit(best)).first; }

int main() {
  CHECK(1, assigned<<<1, 64>>>(o));
  CHECK(t + 100, greater<<<1, 64>>>(o));
  CHECK(t + 100, paired<<<1, 64>>>(o));
  return wrong != 0;
}
