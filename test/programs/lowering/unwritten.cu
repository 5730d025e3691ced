// lowered: all
// Code that runs without being written at the call is run by each thread, and names keep their
// meaning where a function is inlined.
#include <cstdio>

#define KEPT __device__ __noinline__

constexpr int kThreads = 40, kCases = 6;
__managed__ int results[kCases][kThreads];

KEPT int ownNumber(int number = threadIdx.x) { return number; }
KEPT int ofNeighbour(int number = __shfl_xor_sync(__activemask(), int(threadIdx.x), 1)) {
  return number;
}

struct Numbered {
  int number;
  KEPT Numbered(int number = threadIdx.x) : number(number) {}
};

struct Heir : Numbered {
  using Numbered::Numbered;
};

KEPT int overloaded(long) { return 0; }
__device__ int beforeOverload(int value) { return overloaded(value) + value; }
KEPT int overloaded(int) { return 1; }

namespace space {
struct Tag {};
KEPT int named(Tag) { return 1; }
} // namespace space
KEPT int named(const space::Tag &) { return 0; }

// Each case leaves the thread's number.
__global__ void unwritten() {
  const int t = threadIdx.x;
  results[0][t] = ownNumber();
  results[1][t] = ofNeighbour() ^ 1;
  results[2][t] = Numbered().number;
  results[3][t] = Heir(t).number;
  results[4][t] = beforeOverload(t);
  results[5][t] = t + ::named(space::Tag());
}

int main() {
  unwritten<<<1, kThreads>>>();
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int which = 0; which < kCases; ++which)
    for (int t = 0; t < kThreads; ++t)
      if (results[which][t] != t && wrong++ < kCases)
        printf("case %d, thread %d: %d\n", which, t, results[which][t]);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
