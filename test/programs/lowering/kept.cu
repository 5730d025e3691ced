// lowered: all
// What a thread did earlier must be there when it looks again.
#include <cstdio>

constexpr int kThreads = 40;
__managed__ int results[4][kThreads];

struct Counter {
  int count;
  __device__ Counter() : count(threadIdx.x) {}
};

__global__ void constructed(int *result) {
  Counter counters[3];
  __syncthreads();
  result[threadIdx.x] = ++counters[threadIdx.x % 3].count;
}

__global__ void aliased(int *sums, int *same) {
  atomicAdd(&sums[threadIdx.x], 5);
  same[threadIdx.x] *= 2;
}

struct Tally {
  int value;
  __device__ __noinline__ void raise() { ++value; }
  __device__ void operator+=(int more) { value += more; }
  __device__ __noinline__ void operator-=(int less) { value -= less; }
};

__device__ int loaded(const int *from) { return *from; }
__device__ __noinline__ int spoil(int &&temporary) { return ++temporary; }
__device__ __noinline__ int afterStore(const int &temporary, int *to) {
  *to = 9;
  return temporary;
}

__global__ void temporaries(int *result) {
  int *own = result + threadIdx.x;
  const int &before = __ldg(own);
  const int two = spoil(__ldg(own)) + spoil(loaded(own));
  const int zero = afterStore(loaded(own), own);
  int one = 0;
  spoil(static_cast<int &&>(one));
  Tally tally{0};
  Tally(tally).raise();
  *own = 2 + one + two + zero + tally.value;
  *own += before;
}

__device__ int next(int &counter) {
  counter += 1;
  return counter;
}

// The right side of an assignment comes first, overloaded or not.
__global__ void ordered(int *result) {
  Tally tallies[3] = {};
  int at = 0;
  tallies[next(at)] += at + 5;
  tallies[next(at)] -= at;
  result[threadIdx.x] = 10 * tallies[1].value + tallies[2].value;
}

int main() {
  constructed<<<1, kThreads>>>(results[0]);
  aliased<<<1, kThreads>>>(results[1], results[1]);
  temporaries<<<1, kThreads>>>(results[2]);
  ordered<<<1, kThreads>>>(results[3]);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < kThreads; ++i)
    wrong += results[0][i] != i + 1 || results[1][i] != 10 || results[2][i] != 5 ||
             results[3][i] != 49;
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
