// CUB's device-wide algorithms in place, with functors that have effects, and on odd input.
#include "library_test.h"

#include <cub/cub.cuh>
#include <thrust/iterator/transform_iterator.h>

/// Asks for the size of the storage, and then runs.
#define RUN(algorithm, ...)                                                                        \
  [&] {                                                                                            \
    size_t bytes = 0;                                                                              \
    cub::algorithm(nullptr, bytes, __VA_ARGS__);                                                   \
    const cudaError_t status = cub::algorithm(room<char>(bytes), bytes, __VA_ARGS__);              \
    cudaDeviceSynchronize();                                                                       \
    return status;                                                                                 \
  }()

constexpr int kMany = 20000; // More than one part.

int *cycle(int period, int repeats = 1) {
  int *values = room<int>(kMany);
  for (int i = 0; i < kMany; ++i)
    values[i] = i / repeats % period;
  return values;
}

struct FirstVisit {
  int *seen;
  __device__ bool operator()(int x) const { return atomicExch(seen + x, 1) == 0; }
};
struct CountedIdentity {
  int *calls;
  __host__ __device__ int operator()(int x) const {
#ifdef __CUDA_ARCH__
    atomicAdd(calls, 1);
#endif
    return x;
  }
};

void scansOverTheirKeys() {
  int *keys = cycle(1000, 7), *ones = repeated(kMany, 1);
  digest("inclusive", RUN(DeviceScan::InclusiveSumByKey, keys, ones, keys, kMany), keys, kMany);
  keys = cycle(1000, 7);
  digest("exclusive", RUN(DeviceScan::ExclusiveSumByKey, keys, ones, keys, kMany), keys, kMany);
  keys = cycle(1000, 7);
  digest("over the values", RUN(DeviceScan::ExclusiveSumByKey, keys, ones, ones, kMany), ones, kMany);
}

void functorsRunOnce() {
  int *in = cycle(500), *out = repeated(kMany, -1), *count = listed({0}), *calls = listed({0});
  FirstVisit first = {repeated(500, 0)};
  exactly("Select::If", RUN(DeviceSelect::If, in, out, count, kMany, first), count, 1);
  printf("written: %d\n", int(kMany - std::count(out, out + kMany, -1)));
  first = {repeated(500, 0)};
  exactly("Partition::If", RUN(DevicePartition::If, in, out, count, kMany, first), count, 1);
  std::sort(out, out + 500);
  digest("those in front", 0, out, 500);
  const auto counted = thrust::make_transform_iterator(in, CountedIdentity{calls});
  exactly("a reduction's input", RUN(DeviceReduce::Sum, counted, out, kMany), calls, 1);
  *calls = 0;
  exactly("flags", RUN(DeviceSelect::Flagged, in, counted, out, count, kMany), calls, 1);
}

void infiniteExtremes() {
  float *infinite = repeated<float>(4, INFINITY), *negative = repeated<float>(4, -INFINITY), *out = listed({7.f});
  int *offsets = listed({0, 4});
  exactly("Min", RUN(DeviceReduce::Min, infinite, out, 4), out, 1);
  exactly("Max", RUN(DeviceReduce::Max, negative, out, 4), out, 1);
  exactly("Max of infinity", RUN(DeviceReduce::Max, infinite, out, 4), out, 1);
  exactly("segmented Min", RUN(DeviceSegmentedReduce::Min, infinite, out, 1, offsets, offsets + 1), out, 1);
  auto *pair = room<cub::KeyValuePair<int, float>>(1);
  RUN(DeviceSegmentedReduce::ArgMin, infinite, pair, 1, offsets, offsets + 1);
  printf("segmented ArgMin: %d %g\n", pair->key, pair->value);
}

void emptyInput() {
  int *data = listed({5, 5}), *out = listed({7, 7});
  exactly("negative segment count", RUN(DeviceSegmentedReduce::Sum, data, out, -1, data, data + 1), out, 1);
  exactly("Sum", RUN(DeviceReduce::Sum, data, out, 0), out, 1);
  exactly("Min", RUN(DeviceReduce::Min, data, out, 0), out, 1);
  exactly("Unique", RUN(DeviceSelect::Unique, data, data, out, 0), out, 1);
  *out = 7;
  exactly("Encode", RUN(DeviceRunLengthEncode::Encode, data, data, data, out, 0), out, 1);
  exactly("HistogramEven", RUN(DeviceHistogram::HistogramEven, data, out, 3, 0, 8, 0), out, 2);
  int *keys = listed({3, 1});
  exactly("a sort by no bits", RUN(DeviceRadixSort::SortKeys, keys, out, 2, 4, 4), out, 2);
}

void earlierErrors() {
  int *data = listed({1, 0});
  char *storage = room<char>(4096);
  size_t bytes;
  cudaSetDevice(99);
  STATUS(cub::DeviceReduce::Sum(nullptr, bytes, data, data + 1, 1));
  STATUS(cudaGetLastError());
  cudaSetDevice(99);
  STATUS(cub::DeviceReduce::Sum(storage, bytes, data, data + 1, 1));
  STATUS(cudaGetLastError());
  cudaDeviceSynchronize();
}

int main() {
  SECTION(scansOverTheirKeys);
  SECTION(functorsRunOnce);
  SECTION(infiniteExtremes);
  SECTION(emptyInput);
  SECTION(earlierErrors);
}
