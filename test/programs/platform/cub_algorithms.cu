// CUB's device-wide algorithms, on counts that are cut into several parts and on none.
#include "library_test.h"

#include <cub/cub.cuh>
#include <cuda_fp16.h>

struct Positive { __device__ bool operator()(int v) const { return v > 0; } };
struct Plus { __device__ int operator()(int a, int b) const { return a + b; } };
struct BySize { __device__ bool operator()(int a, int b) const { return abs(a) < abs(b); } };

struct Minus { __device__ int operator()(int a, int b) const { return a - b; } };
struct Negate { __device__ void operator()(int &v) const { v = -v; } };

#define RUN(name, result, count, ...) { \
    size_t bytes = 0; \
    cub::name(nullptr, bytes, __VA_ARGS__); \
    const int status = cub::name(room<char>(bytes), bytes, __VA_ARGS__); \
    cudaDeviceSynchronize(); \
    digest(#name, status, result, count); \
  }

void run(int n) {
  printf("%d elements\n", n);
  int *in = mixed<int>(n + 1, 1), *other = mixed<int>(n + 1, 2), *out = mixed<int>(n + 8, 3);
  int *more = mixed<int>(n + 8, 4), *found = room<int>(1);
  float *reals = mixed<float>(n + 1, 5), *realsOut = mixed<float>(n + 1, 6);
  RUN(DeviceReduce::Sum, realsOut, 1, reals, realsOut, n)
  RUN(DeviceReduce::Max, out, 1, in, out, n)
  RUN(DeviceReduce::ArgMin, more, 1, in, out, more, n)
  RUN(DeviceReduce::ReduceByKey, more, *found, in, out, other, more, found, Plus(), n)
  RUN(DeviceScan::InclusiveSum, realsOut, n, reals, realsOut, n)
  RUN(DeviceScan::ExclusiveScan, other, n, other, other, Plus(), 5, n)
  RUN(DeviceScan::ExclusiveSumByKey, out, n, in, other, out, n)
  RUN(DeviceSelect::If, out, *found, in, out, found, n, Positive())
  RUN(DeviceSelect::Unique, out, *found, in, out, found, n)
  RUN(DevicePartition::Flagged, out, n, other, in, out, found, n)
  RUN(DeviceRunLengthEncode::Encode, more, *found, in, out, more, found, n)
  RUN(DeviceRadixSort::SortPairsDescending, out, n, reals, realsOut, other, out, n)
  RUN(DeviceRadixSort::SortKeys, out, n, other, out, n, 2, 11)
  RUN(DeviceHistogram::HistogramEven, out, 3, in, out, 4, -3, 4, n)
  RUN(DeviceHistogram::HistogramRange, out, 2, reals, out, 3, listed<float>({-1, 0.5f, 4}), n)
  int *bounds = listed<int>({0, n / 3, n / 3, n});
  RUN(DeviceSegmentedReduce::Sum, out, 3, in, out, 3, bounds, bounds + 1)
  RUN(DeviceSegmentedRadixSort::SortPairs, more, n, in, out, other, more, n, 3, bounds, bounds + 1)
  RUN(DeviceMergeSort::StableSortPairs, other, n, in, other, n, BySize())
  RUN(DeviceMerge::MergePairs, more, n, in, other, n / 3, in + n / 2, other + n / 2, n - n / 2, out, more, BySize())
  RUN(DeviceSegmentedSort::StableSortKeysDescending, out, n, other, out, n, 3, bounds, bounds + 1)
  RUN(DeviceAdjacentDifference::SubtractRight, other, n, other, n, Minus())
  RUN(DeviceScan::InclusiveScanInit, out, n, other, out, Plus(), 7, n)
  RUN(DeviceSelect::UniqueByKey, more, *found, in, other, out, more, found, n)
  RUN(DeviceSelect::FlaggedIf, out, *found, other, in, out, found, n, Positive())
  RUN(DeviceRunLengthEncode::NonTrivialRuns, out, *found, in, out, more, found, n)
  digest("  lengths", 0, more, *found);
  RUN(DeviceFor::ForEachN, other, n, other, n, Negate())
  RUN(DeviceMemcpy::Batched, out, n, listed<void *>({in, other}), listed<void *>({out + n / 2, out}), listed<int>({(n - n / 2) * 4, n / 2 * 4}), 2)
  digest("DeviceTransform", cub::DeviceTransform::Transform(cuda::std::make_tuple(in, other), out, n, Minus()), out, n);
}

int main() {
  run(50021);
  run(0);
  __half *largest = room<__half>(2);
  int *two = listed<int>({0, 2, 2});
  RUN(DeviceSegmentedReduce::Max, largest, 2, listed<__half>({-3, -2}), largest, 2, two, two + 1)
  size_t tooFew = 1;
  int *data = mixed<int>(100000, 1);
  STATUS(cub::DeviceScan::InclusiveSum(data, tooFew, data, data, 100000));
}
