// Temporary storage that was sized for some count serves every smaller one, and a comparison may
// take plain references. It checks itself.
#undef NDEBUG
#include <cub/cub.cuh>

#include <cassert>

struct ByReference {
  __device__ bool operator()(int &left, int &right) { return left < right; }
};

/// `algorithm(bytes, count)` asks for the size of its storage.
template <class Algorithm> void neverShrinks(Algorithm algorithm) {
  size_t before = 0;
  for (int power = 1; power <= 1 << 26; power *= 2)
    for (const int count : {power, power + 1, power + power / 2 + 1}) {
      size_t bytes = 0;
      assert(algorithm(bytes, count) == cudaSuccess && bytes >= before);
      before = bytes;
    }
}

#define NEVER_SHRINKS(name, ...) \
  neverShrinks([&](size_t &bytes, int count) { return cub::name(nullptr, bytes, __VA_ARGS__); })

int main() {
  constexpr int kCount = 5000;
  int *data;
  cudaMallocManaged(&data, kCount * sizeof(int));
  NEVER_SHRINKS(DeviceReduce::Sum, data, data, count);
  NEVER_SHRINKS(DeviceScan::ExclusiveSum, data, data, count);
  NEVER_SHRINKS(DeviceSelect::Unique, data, data, data, count);
  NEVER_SHRINKS(DeviceRunLengthEncode::Encode, data, data, data, data, count);
  NEVER_SHRINKS(DeviceRadixSort::SortKeys, data, data, count);
  NEVER_SHRINKS(DeviceHistogram::HistogramEven, data, data, 257, 0, 256, count);

  for (int i = 0; i < kCount; ++i)
    data[i] = i * 7 % kCount;
  void *storage = nullptr;
  size_t bytes;
  cub::DeviceMergeSort::SortKeys(storage, bytes, data, kCount, ByReference());
  cudaMalloc(&storage, bytes);
  cub::DeviceMergeSort::SortKeys(storage, bytes, data, kCount, ByReference());
  assert(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < kCount; ++i)
    assert(data[i] == i);
  cudaFree(storage);
  cudaFree(data);
}
