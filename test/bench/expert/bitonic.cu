// The shared-memory step of a bitonic sort: each block sorts its keys, exchanging with tid ^ j.
// Even blocks end ascending and odd ones descending, ready for a global merge.
#include "common.h"

constexpr unsigned SEGMENT = 512;

#ifndef CPU_BASELINE

template <typename Key> __device__ inline void compareExchange(Key &a, Key &b, bool ascending) {
  if ((a > b) == ascending) {
    Key t = a;
    a = b;
    b = t;
  }
}

__global__ void bitonicSortShared(unsigned *sorted, const unsigned *keys) {
  extern __shared__ unsigned s_keys[];
  const unsigned tid = threadIdx.x;
  const unsigned gid = blockIdx.x * blockDim.x + tid;

  s_keys[tid] = keys[gid];
  __syncthreads();
  for (unsigned k = 2; k <= blockDim.x; k <<= 1) {
    for (unsigned j = k >> 1; j > 0; j >>= 1) {
      const unsigned partner = tid ^ j;
      if (partner > tid)
        compareExchange(s_keys[tid], s_keys[partner], (gid & k) == 0);
      __syncthreads();
    }
  }
  sorted[gid] = s_keys[tid];
}

void sortSegments(unsigned *sorted, const unsigned *keys, unsigned segments) {
  bitonicSortShared<<<segments, SEGMENT, SEGMENT * sizeof(unsigned)>>>(sorted, keys);
}

#else

// The same network. Strides are constants, so that the short ones vectorise too.
template <unsigned J>
static inline void merge(unsigned *__restrict__ s, unsigned first, unsigned k) {
  for (size_t base = 0; base < SEGMENT; base += 2 * J) {
    const bool ascending = ((first + unsigned(base)) & k) == 0;
    for (size_t t = 0; t < J; ++t) {
      const unsigned a = s[base + t], b = s[base + t + J];
      const unsigned lo = a < b ? a : b, hi = a < b ? b : a;
      s[base + t] = ascending ? lo : hi;
      s[base + t + J] = ascending ? hi : lo;
    }
  }
  if constexpr (J > 1)
    merge<J / 2>(s, first, k);
}

template <unsigned K> static inline void sortRuns(unsigned *s, unsigned first) {
  if constexpr (K > 2)
    sortRuns<K / 2>(s, first);
  merge<K / 2>(s, first, K);
}

void sortSegments(unsigned *sorted, const unsigned *keys, unsigned segments) {
#pragma omp parallel for
  for (unsigned segment = 0; segment < segments; ++segment) {
    const unsigned first = segment * SEGMENT;
    std::copy_n(keys + first, SEGMENT, sorted + first);
    sortRuns<SEGMENT>(sorted + first, first);
  }
}

#endif

int main() {
  const unsigned segments = 3000;
  Random random(6);
  std::vector<unsigned> input(segments * SEGMENT);
  for (auto &key : input)
    key = random.bits();
  Buffer<unsigned> keys(input), sorted(input.size());
  const auto verify = [&] {
    auto want = input;
    for (unsigned segment = 0; segment < segments; ++segment) {
      const auto first = want.begin() + segment * SEGMENT;
      std::sort(first, first + SEGMENT);
      if (segment % 2)
        std::reverse(first, first + SEGMENT);
    }
    return sorted.download() == want;
  };
  return benchmark("bitonic", [&] { sortSegments(sorted.data(), keys.data(), segments); }, verify);
}
