// Compares CUB's device-wide algorithms with the same jobs written by hand in OpenMP, and checks
// that they agree. Build it with
//   cu2cc -O3 -Xcompiler -fopenmp cub_cost.cu
// With CU2CPP_THREADS=1, OMP_NUM_THREADS=1 and -DBENCH_CPU_TIME it is steady on a busy machine.
#include "cuda/common.h"

#include <cub/cub.cuh>
#include <omp.h>

namespace openmp {

constexpr int kChunk = 4096;

/// Gives each chunk the sum of `count(begin, end)` over those before it, in `work(begin, end,
/// sum)`.
template <class T, class Count, class Work> T inTwoPasses(int n, Count count, Work work) {
  const int chunks = bench::ceil_div(n, kChunk);
  std::vector<T> before(chunks + 1);
#pragma omp parallel firstprivate(count, work, n)
  {
#pragma omp for
    for (int chunk = 0; chunk < chunks; ++chunk)
      before[chunk + 1] = count(chunk * kChunk, std::min(n, (chunk + 1) * kChunk));
#pragma omp single
    std::partial_sum(before.begin(), before.end(), before.begin());
#pragma omp for nowait
    for (int chunk = 0; chunk < chunks; ++chunk)
      work(chunk * kChunk, std::min(n, (chunk + 1) * kChunk), before[chunk]);
  }
  return before[chunks];
}

template <class T> void exclusiveSum(const T *in, T *out, int n) {
  const auto sum = [=](int begin, int end) {
    T total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = begin; i < end; ++i)
      total += in[i];
    return total;
  };
  inTwoPasses<T>(n, sum, [=](int begin, int end, T total) {
#pragma GCC unroll 8
    for (int i = begin; i < end; ++i) {
      const T value = in[i];
      out[i] = total;
      total += value;
    }
  });
}

template <bool Partitions, class Keep> void select(const int *in, int *out, int n, Keep keep) {
  const auto count = [=](int begin, int end) {
    int kept = 0;
    for (int i = begin; i < end; ++i)
      kept += keep(i);
    return kept;
  };
  inTwoPasses<int>(n, count, [=](int begin, int end, int before) {
    int found[kChunk], others[kChunk];
    size_t kept = 0;
#pragma GCC unroll 4
    for (int i = begin; i < end; ++i) {
      const int value = in[i];
      const bool passes = keep(i);
      found[kept] = value;
      if (Partitions)
        others[i - begin - kept] = value;
      kept += passes;
    }
    std::copy_n(found, kept, out + before);
    if (Partitions)
      std::reverse_copy(others, others + (end - begin - kept), out + n - (end - before - kept));
  });
}

/// A byte at a time. Without `values` it sorts only keys.
template <class Key>
void radixSort(const Key *keys, Key *keysOut, Key *spareKeys, const int *values, int *valuesOut,
               int *spareValues, int n) {
  std::vector<int> counts(omp_get_max_threads() * 256);
#pragma omp parallel firstprivate(keys, keysOut, spareKeys, values, valuesOut, spareValues)
  {
    const int threads = omp_get_num_threads(), me = omp_get_thread_num();
    const int begin = int64_t(n) * me / threads, end = int64_t(n) * (me + 1) / threads;
    for (unsigned shift = 0; shift < 8 * sizeof(Key); shift += 8) {
      size_t slot[256] = {};
      for (int i = begin; i < end; ++i)
        ++slot[keys[i] >> shift & 255];
      std::copy_n(slot, 256, &counts[me * 256]);
#pragma omp barrier
      for (int digit = 0, before = 0; digit < 256; ++digit)
        for (int t = 0; t < threads; before += counts[t++ * 256 + digit])
          if (t == me)
            slot[digit] = before;
      for (int i = begin; i < end; ++i) {
        const Key key = keys[i];
        const size_t to = slot[key >> shift & 255]++;
        __builtin_prefetch(spareKeys + to + 16, 1);
        spareKeys[to] = key;
        if (values) {
          __builtin_prefetch(spareValues + to + 16, 1);
          spareValues[to] = values[i];
        }
      }
      keys = spareKeys, values = values ? spareValues : nullptr;
      std::swap(spareKeys, keysOut), std::swap(spareValues, valuesOut);
#pragma omp barrier
    }
  }
}

/// The standard library's sort of each thread's share, and then its merges.
template <class Less> void mergeSort(const int *in, int *out, int n, Less less) {
  const int threads = omp_get_max_threads();
  const auto cut = [=](int share) { return int64_t(n) * std::min(share, threads) / threads; };
#pragma omp parallel for
  for (int share = 0; share < threads; ++share) {
    std::copy(in + cut(share), in + cut(share + 1), out + cut(share));
    std::stable_sort(out + cut(share), out + cut(share + 1), less);
  }
  for (int width = 1; width < threads; width *= 2)
#pragma omp parallel for
    for (int share = 0; share < threads; share += 2 * width)
      std::inplace_merge(out + cut(share), out + cut(share + width), out + cut(share + 2 * width),
                         less);
}

} // namespace openmp

template <class T> T *managed(int n, uint32_t seed, uint64_t limit) {
  T *array;
  bench::check(cudaMallocManaged(&array, n * sizeof(T)));
  uint64_t state = seed;
  for (int i = 0; i < n; ++i) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    array[i] = T((state ^ state >> 32) % limit);
  }
  return array;
}

/// Times `cub(storage, bytes, out)` and `byHand(out)` in turns, and compares their `n` outputs.
template <class T, class Cub, class ByHand>
void compare(const char *name, int n, Cub cub, ByHand byHand) {
  T *const got = managed<T>(n, 0, 1), *const want = managed<T>(n, 0, 1);
  size_t bytes = 0;
  bench::check(cub(nullptr, bytes, got));
  const bench::DeviceArray<char> storage(bytes);
  double ours = 1e30, theirs = 1e30;
  for (int round = 0; round < 5; ++round) {
    const double start = bench::now();
    bench::check(cub(storage.get(), bytes, got));
    bench::finish();
    const double middle = bench::now();
    byHand(want);
    theirs = std::min(theirs, bench::now() - middle);
    ours = std::min(ours, middle - start);
  }
  if (!std::equal(got, got + n, want)) {
    std::printf("%s MISMATCH\n", name);
    std::exit(1);
  }
  std::printf("| %s | %.1f | %.1f | %.2f |\n", name, ours, theirs, ours / theirs);
  cudaFree(got), cudaFree(want);
}

#define CUB(algorithm, ...)                                                                        \
  [&](void *storage, size_t &bytes, auto *out) {                                                   \
    return cub::algorithm(storage, bytes, __VA_ARGS__);                                            \
  }

struct Small {
  __host__ __device__ bool operator()(int x) const { return x < 2; }
};
struct Less {
  __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};

template <class Key> void compareSorts(const char *name, int n, uint64_t limit, bool pairs) {
  Key *const keys = managed<Key>(n, 3, limit), *const spare = managed<Key>(n, 0, 1);
  int *const values = managed<int>(3 * n, 4, 1000);
  const auto byHand = [&](Key *out) {
    openmp::radixSort(keys, out, spare, pairs ? values : nullptr, values + n, values + 2 * n, n);
  };
  if (pairs)
    compare<Key>(name, n, CUB(DeviceRadixSort::SortPairs, keys, out, values, values + n, n),
                 byHand);
  else
    compare<Key>(name, n, CUB(DeviceRadixSort::SortKeys, keys, out, n), byHand);
}

int main() {
  const int n = 8000009, sorted = 2000003;
  int *const ints = managed<int>(n + 64, 1, 4) + 64;
  ints[-1] = -1; // Spares the hand-written Unique a test for the first element.
  const float *const floats = managed<float>(n, 2, 2); // Their sums are exact.
  const auto small = [=](int i) { return Small()(ints[i]); };
  const auto differs = [=](int i) { return ints[i] != ints[i - 1]; };
  int *const count = managed<int>(1, 0, 1);

  std::puts("| ms | CUB | OpenMP | Ratio |\n|---|--:|--:|--:|");
  compare<int>("ExclusiveSum, int", n, CUB(DeviceScan::ExclusiveSum, ints, out, n),
               [&](int *out) { openmp::exclusiveSum(ints, out, n); });
  compare<float>("ExclusiveSum, float", n, CUB(DeviceScan::ExclusiveSum, floats, out, n),
                 [&](float *out) { openmp::exclusiveSum(floats, out, n); });
  compare<int>("Select::If", n, CUB(DeviceSelect::If, ints, out, count, n, Small()),
               [&](int *out) { openmp::select<false>(ints, out, n, small); });
  compare<int>("Select::Unique", n, CUB(DeviceSelect::Unique, ints, out, count, n),
               [&](int *out) { openmp::select<false>(ints, out, n, differs); });
  compare<int>("Partition::If", n, CUB(DevicePartition::If, ints, out, count, n, Small()),
               [&](int *out) { openmp::select<true>(ints, out, n, small); });
  compareSorts<unsigned>("SortKeys, 32 bits", sorted, 1ull << 32, false);
  compareSorts<unsigned>("SortPairs, 32 bits", sorted, 1ull << 32, true);
  compareSorts<unsigned>("SortPairs, keys below 50,000", sorted, 50000, true);
  compareSorts<uint64_t>("SortKeys, 64 bits", sorted, -1, false);
  const int *const keys = managed<int>(sorted, 5, 1 << 30);
  compare<int>("MergeSort", sorted, CUB(DeviceMergeSort::SortKeysCopy, keys, out, sorted, Less()),
               [&](int *out) { openmp::mergeSort(keys, out, sorted, Less()); });
}
