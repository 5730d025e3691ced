// Device-wide selections, scans and sorts agree with the standard library's, in place and at sizes
// on both sides of where their work is cut into parts.
#include "library_test.h"

#include <cstring>
#include <cub/cub.cuh>
#include <numeric>
#include <random>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/unique.h>

#define RUN(algorithm, ...)                                                                        \
  [&] {                                                                                            \
    size_t bytes = 0;                                                                              \
    cub::algorithm(nullptr, bytes, __VA_ARGS__);                                                   \
    EXPECT(cub::algorithm(room<char>(bytes), bytes, __VA_ARGS__) == cudaSuccess);                  \
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);                                                \
  }()
#define EXPECT(...) ((__VA_ARGS__) ? 0 : (++failures, printf("line %d, n = %d\n", __LINE__, n)))

int failures, n;
std::mt19937_64 engine(1);
using Ints = std::vector<int>;

template <class T> T *onDevice(const std::vector<T> &host) {
  T *array = room<T>(host.size() + 1);
  std::uninitialized_copy(host.begin(), host.end(), array);
  return array;
}
template <class T> bool holds(const T *got, const std::vector<T> &want) {
  return std::equal(want.begin(), want.end(), got);
}
template <class Make> auto made(Make make) {
  std::vector<decltype(make(0))> values;
  for (int i = 0; i < n; ++i)
    values.push_back(make(i));
  return values;
}

struct Below {
  int limit;
  __host__ __device__ bool operator()(int x) const { return x < limit; }
};

/// Its copy constructor is not trivial, so only the copies that are wanted may be made.
struct Tagged {
  __host__ __device__ Tagged(int value = 0) : value(value) {}
  __host__ __device__ Tagged(const Tagged &other) : value(other.value) {}
  Tagged &operator=(const Tagged &) = default;
  __host__ __device__ operator int() const { return value; }
  int value;
};

template <class T> void selections(Below keep) {
  const auto input = made([](int) { return T(int(engine() % 1000)); });
  auto parted = input;
  const int kept = std::stable_partition(parted.begin(), parted.end(), keep) - parted.begin();
  int *count = listed({-1});
  T *data = onDevice(input);
  RUN(DeviceSelect::If, data, count, n, keep);
  EXPECT(*count == kept && std::equal(data, data + kept, parted.begin()));
  EXPECT(std::equal(data + kept, data + n, input.begin() + kept)); // The rest is left alone.

  data = onDevice(input);
  EXPECT(thrust::stable_partition(thrust::device, data, data + n, keep) == data + kept);
  EXPECT(holds(data, parted));
  data = onDevice(input);
  EXPECT(thrust::remove_if(thrust::device, data, data + n, keep) == data + n - kept);
  EXPECT(std::equal(parted.begin() + kept, parted.end(), data));

  std::reverse(parted.begin() + kept, parted.end());
  const T *in = onDevice(input);
  RUN(DevicePartition::If, in, data, count, n, keep);
  EXPECT(*count == kept && holds(data, parted));
}

/// x -> scale * x + shift. To compose two is associative, but their order matters.
struct Affine {
  unsigned scale, shift;
  bool operator==(const Affine &other) const { return scale == other.scale && shift == other.shift; }
};
struct Compose {
  __host__ __device__ Affine operator()(Affine a, Affine b) const {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};
std::vector<Affine> maps() {
  return made([](int) { return Affine{unsigned(engine()) | 1, unsigned(engine())}; });
}

void runs(int meanLength) {
  int key = 0;
  const Ints keys = made([&](int) { return key += engine() % meanLength == 0; });
  const auto values = maps();
  Ints distinct, starts;
  std::vector<Affine> totals, firsts;
  for (int i = 0; i < n; ++i)
    if (i == 0 || keys[i] != keys[i - 1])
      distinct.push_back(keys[i]), starts.push_back(i), totals.push_back(values[i]), firsts.push_back(values[i]);
    else
      totals.back() = Compose()(totals.back(), values[i]);
  const int found = distinct.size();

  int *k = onDevice(keys), *count = listed({-1});
  Affine *v = onDevice(values);
  RUN(DeviceReduce::ReduceByKey, k, k, v, v, count, Compose(), n);
  EXPECT(*count == found && holds(k, distinct) && holds(v, totals));
  k = onDevice(keys), v = onDevice(values);
  const auto ends = thrust::reduce_by_key(thrust::device, k, k + n, v, thrust::make_discard_iterator(), v,
                                          thrust::equal_to<int>(), Compose());
  EXPECT(ends.second == v + found && holds(v, totals));
  EXPECT(thrust::unique_count(thrust::device, k, k + n) == found);
  EXPECT(thrust::unique(thrust::device, k, k + n) == k + found && holds(k, distinct));

  k = onDevice(keys), v = onDevice(values);
  RUN(DeviceSelect::UniqueByKey, k, v, k, v, count, n);
  EXPECT(*count == found && holds(k, distinct) && holds(v, firsts));
  k = onDevice(keys);
  int *indices = onDevice(made([](int i) { return i; }));
  EXPECT(thrust::unique_by_key(thrust::device, k, k + n, indices).first == k + found);
  EXPECT(holds(k, distinct) && holds(indices, starts));
}

struct FirstIsOdd {
  template <class Tuple> __host__ __device__ bool operator()(const Tuple &tuple) const { return thrust::get<0>(tuple) & 1; }
};

/// Thrust's own references and tuples as elements and as keys.
void zipped() {
  const Ints thirds = made([](int i) { return i / 3; }), halves = made([](int i) { return i / 6; });
  thrust::device_vector<int> a(thirds), b(halves), sums(n);
  const auto both = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), b.begin()));
  const int found = (n + 2) / 3;
  const auto ends = thrust::reduce_by_key(both, both + n, a.begin(), thrust::make_discard_iterator(), sums.begin());
  EXPECT(ends.second == sums.begin() + found && (found < 9 || sums[7] == 21));
  EXPECT(thrust::unique(both, both + n) == both + found && (found < 9 || (a[7] == 7 && b[7] == 3)));
  EXPECT(thrust::copy_if(both, both + found, both, FirstIsOdd()) == both + found / 2);
  EXPECT(found < 9 || (a[3] == 7 && b[3] == 3));
}

/// The latest number that is not zero: an operation on floats whose order matters.
struct Latest {
  __host__ __device__ float operator()(float a, float b) const { return b != 0 ? b : a; }
};

template <class T, class Op> void scans(const std::vector<T> &input, T initial, Op op) {
  auto want = input;
  std::exclusive_scan(input.begin(), input.end(), want.begin(), initial, op);
  T *data = onDevice(input);
  RUN(DeviceScan::ExclusiveScan, data, data, op, initial, n);
  EXPECT(holds(data, want));
  std::inclusive_scan(input.begin(), input.end(), want.begin(), op, initial);
  data = onDevice(input);
  RUN(DeviceScan::InclusiveScanInit, data, data, op, initial, n);
  EXPECT(holds(data, want));
}

/// The indices of the keys in their stable order, within each range between two `cuts`.
template <class Key, class Less> Ints orderOf(const std::vector<Key> &keys, Less less, Ints cuts = {0, n}) {
  Ints order = made([](int i) { return i; });
  for (size_t cut = 1; cut < cuts.size(); ++cut)
    std::stable_sort(order.begin() + cuts[cut - 1], order.begin() + cuts[cut],
                     [&](int a, int b) { return less(keys[a], keys[b]); });
  return order;
}

template <class Key> struct Pairs {
  explicit Pairs(const std::vector<Key> &input)
      : input(input), keys(onDevice(input)), indices(onDevice(made([](int i) { return i; }))) {}
  bool follow(const Ints &order) const {
    const auto want = made([&](int i) { return input[order[i]]; });
    return holds(indices, order) && (n == 0 || memcmp(keys, want.data(), n * sizeof(Key)) == 0);
  }
  const std::vector<Key> &input;
  Key *keys;
  int *indices;
};

/// Only the bits of `mask` vary, so that some digits need no pass.
void integerSorts(uint64_t mask, int beginBit, int endBit) {
  const auto input = made([&](int) { return (engine() & mask) ^ 0x0123456789abcdef; });
  const auto less = [&](uint64_t a, uint64_t b) {
    return a << (64 - endBit) >> (64 - endBit + beginBit) < b << (64 - endBit) >> (64 - endBit + beginBit);
  };
  const Pairs whole(input), cut(input);
  RUN(DeviceRadixSort::SortPairs, whole.keys, whole.keys, whole.indices, whole.indices, n, beginBit, endBit);
  EXPECT(whole.follow(orderOf(input, less)));
  const Ints cuts = {0, n / 100, n / 100, n / 2, n};
  const int *offsets = onDevice(cuts);
  RUN(DeviceSegmentedRadixSort::SortPairs, cut.keys, cut.keys, cut.indices, cut.indices, n, 4, offsets, offsets + 1,
      beginBit, endBit);
  EXPECT(cut.follow(orderOf(input, less, cuts)));
}

struct Greater {
  template <class T> __host__ __device__ bool operator()(T a, T b) const { return a > b; }
};

template <class Key> void descendingSorts() {
  const auto input = made([](int) { return Key((engine() % 2 ? Key(1) : Key(-1)) * Key(engine() % 100)); });
  const Pairs byRadix(input), byMerges(input);
  RUN(DeviceRadixSort::SortPairsDescending, byRadix.keys, byRadix.keys, byRadix.indices, byRadix.indices, n);
  RUN(DeviceMergeSort::StableSortPairs, byMerges.keys, byMerges.indices, n, Greater());
  const Ints order = orderOf(input, Greater());
  EXPECT(byRadix.follow(order) && byMerges.follow(order));
}

int main() {
  for (const int size : {0, 1, 2, 77, 2048, 2049, 8192, 16385, 35001}) {
    n = size;
    for (const int limit : {0, 1, 500, 1000})
      selections<int>({limit});
    selections<Tagged>({300});
    for (const int meanLength : {1, 3, 5000})
      runs(meanLength);
    zipped();
    scans(maps(), Affine{3, 5}, Compose());
    scans(made([](int i) { return engine() % 3000 ? 0.f : float(i); }), 7.f, Latest());
    integerSorts(0, 0, 64);
    integerSorts(0xff00, 0, 64);
    integerSorts(0x8000010000000300, 0, 64);
    integerSorts(-1, 3, 22);
    descendingSorts<float>();
    descendingSorts<signed char>();
  }
  return failures != 0;
}
