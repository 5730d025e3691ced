// lowered: all
// Additions to neighbouring addresses lose nothing, whatever their alignment and length, to each other
// or to single atomics that run at the same time.
#include <cstdio>

constexpr int kRows = 5, kWidth = 37, kBlocks = 6000;

template <class T> __global__ void addRows(T *table, int width) {
  const int row = blockIdx.x % kRows, column = threadIdx.x;
  if (column >= 1 && column < width) atomicAdd(&table[row * width + column], T(column % 3 + 1));
}

template <class T> __global__ void addSingly(T *table, T *seen) {
  seen[blockIdx.x] = atomicAdd(&table[blockIdx.x % (kRows * kWidth)], T(1));
}

template <class T> bool addsUp() {
  T *table, *seen;
  cudaMallocManaged(&table, (kRows * kWidth + 1) * sizeof(T));
  cudaMalloc(&seen, 100 * kRows * kWidth * sizeof(T));
  cudaMemset(table, 0, (kRows * kWidth + 1) * sizeof(T));
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  addRows<<<kBlocks, 64, 0, first>>>(table, kWidth);
  addSingly<<<100 * kRows * kWidth, 1, 0, second>>>(table, seen);
  bool right = cudaDeviceSynchronize() == cudaSuccess && table[kRows * kWidth] == 0;
  for (int i = 0; i < kRows * kWidth; ++i)
    right = right && table[i] == T(100 + (i % kWidth ? kBlocks / kRows * (i % kWidth % 3 + 1) : 0));
  if (!right) printf("wrong for %zu bytes\n", sizeof(T));
  return right;
}

// Alone, a grid adds under locks. Its rows lie across pages, and a second grid joins it midway.
__global__ void addLongRows(float *table, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&table[blockIdx.x % 3 * width + threadIdx.x], i % 2 ? 1.0f : 1e-40f);
}

bool longRowsAddUp() {
  constexpr int kLong = 1000;
  float *table;
  cudaMallocManaged(&table, 3 * kLong * sizeof(float));
  cudaMemset(table, 0, 3 * kLong * sizeof(float));
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  addLongRows<<<30000, kLong, 0, first>>>(table, kLong);
  for (int i = 0; i < 100; ++i) addLongRows<<<3, kLong, 0, second>>>(table, kLong);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < 3 * kLong; ++i) right = right && table[i] == (i % 2 ? 10100 : 0);
  if (!right) puts("wrong for long rows");
  return right;
}

// Threads take places from one counter, singly or through a leader in each warp.
template <class T> __global__ void append(T *count, int *list, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (i % 7 < 3 || i / 300 == 2) continue;
    const T first = atomicAdd(count, T(i % 2 + 1));
    for (int k = 0; k <= i % 2; ++k) list[first + k] = i;
  }
}

template <class T> __global__ void appendByWarps(T *count, int *list, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  const bool kept = i < n && i % 7 >= 3 && i / 300 != 2;
  const unsigned votes = __ballot_sync(~0U, kept);
  if (votes == 0) return;
  T first = 0;
  if (lane == __ffs(votes) - 1) first = atomicAdd(count, T(__popc(votes)));
  first = __shfl_sync(~0U, first, __ffs(votes) - 1);
  if (kept) list[first + __popc(votes & ((1U << lane) - 1))] = i;
}

template <class T> bool fillsList() {
  constexpr int kItems = 20011;
  T *count;
  int *list;
  cudaMallocManaged(&count, sizeof(T));
  cudaMallocManaged(&list, 3 * kItems * sizeof(int));
  *count = 0;
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  append<<<9, 100, 0, first>>>(count, list, kItems);
  appendByWarps<<<kItems / 96 + 1, 96, 0, second>>>(count, list, kItems);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  int times[kItems] = {};
  for (T i = 0; i < *count; ++i) ++times[list[i]];
  for (int i = 0; i < kItems; ++i) right = right && times[i] == (i % 7 < 3 || i / 300 == 2 ? 0 : i % 2 + 2);
  if (!right) printf("wrong list for %zu bytes\n", sizeof(T));
  return right;
}

int main() { return !(fillsList<int>() & fillsList<unsigned long long>() & longRowsAddUp() & addsUp<float>() & addsUp<double>() & addsUp<int>() & addsUp<unsigned long long>()); }
