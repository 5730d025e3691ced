// CUB's device-wide algorithms, on counts that are cut into several parts and on none.
#include "library_test.h"

#include <cub/cub.cuh>

struct Positive { __device__ bool operator()(int v) const { return v > 0; } };
struct Plus { __device__ int operator()(int a, int b) const { return a + b; } };
struct BySize { __device__ bool operator()(int a, int b) const { return abs(a) < abs(b); } };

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
}

int main() {
  run(50021);
  run(0);
  size_t tooFew = 1;
  int *data = mixed<int>(100000, 1);
  STATUS(cub::DeviceScan::InclusiveSum(data, tooFew, data, data, 100000));
}
