// lowered: all
// Counters and indices that wrap among neighbouring threads. Each kernel is checked against a loop
// over its threads on the host.
#include <climits>
#include <cstdio>

constexpr int kThreads = 64;
__managed__ long long results[kThreads];

// Some threads are past the limit, while those after them have wrapped to below it.
__host__ __device__ long long upwards(unsigned tx, unsigned start, unsigned limit, unsigned step) {
  long long sum = 0;
  int rounds = 0;
  for (unsigned i = start + tx; i < limit && rounds < 9; i += step) sum += i, ++rounds;
  return sum;
}
__host__ __device__ long long strides(unsigned tx, unsigned start, unsigned limit, unsigned step) {
  long long sum = 0;
  for (unsigned i = start + tx; i < limit; i += step) sum += i;
  return sum;
}
__host__ __device__ long long downwards(unsigned tx, unsigned start, unsigned limit, unsigned step) {
  long long sum = 0;
  for (unsigned i = start + tx; i > limit; i -= step) sum += i;
  return sum;
}
__host__ __device__ long long widened(unsigned tx, unsigned start, unsigned limit, unsigned) {
  const int column = tx % 40;
  return (long long)(start + tx) + (long long)(INT_MAX - column) + (long long)int(tx - limit);
}

using Function = long long(unsigned, unsigned, unsigned, unsigned);
#define KERNEL(name)                                                                               \
  __global__ void name##Kernel(unsigned start, unsigned limit, unsigned step) {                    \
    results[threadIdx.x] = name(threadIdx.x, start, limit, step);                                  \
  }
KERNEL(upwards)
KERNEL(strides)
KERNEL(downwards)
KERNEL(widened)

int check(void (*kernel)(unsigned, unsigned, unsigned), Function *function, unsigned start,
          unsigned limit, unsigned step) {
  kernel<<<1, kThreads>>>(start, limit, step);
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (unsigned tx = 0; tx < kThreads; ++tx) wrong += results[tx] != function(tx, start, limit, step);
  if (wrong) printf("%d wrong from %u to %u by %u\n", wrong, start, limit, step);
  return wrong;
}

int main() {
  int wrong = check(upwardsKernel, upwards, UINT_MAX - 20, UINT_MAX - 10, 1u << 31);
  wrong += check(stridesKernel, strides, 0, 1000, 64);
  // Every thread comes to rest between the limit and the largest value.
  wrong += check(stridesKernel, strides, UINT_MAX - 40, UINT_MAX - 30, 0x0fffffffu);
  wrong += check(downwardsKernel, downwards, UINT_MAX - 20, 0x7fffffffu, 1u << 29);
  wrong += check(widenedKernel, widened, 5, 7, 0);
  wrong += check(widenedKernel, widened, UINT_MAX - 9, 1u << 31, 0);
  return wrong != 0;
}
// readable: optimised
