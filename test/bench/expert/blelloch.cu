// Exclusive prefix sums of every row of a table, and the row totals. A block scans one row with
// the work-efficient up-sweep and down-sweep, in shared memory padded against bank conflicts.
#include "common.h"

constexpr int ROW = 1024;

#ifndef CPU_BASELINE

#define LOG_BANKS 5
#define PADDED(i) ((i) + ((i) >> LOG_BANKS))

__global__ void scanRowsKernel(int *sums, int *totals, const int *counts, int n) {
  extern __shared__ int tree[];
  const int tid = threadIdx.x;
  const int first = blockIdx.x * n;
  const int low = tid, high = tid + n / 2;
  tree[PADDED(low)] = counts[first + low];
  tree[PADDED(high)] = counts[first + high];

  int stride = 1;
  for (int active = n >> 1; active > 0; active >>= 1) {
    __syncthreads();
    if (tid < active) {
      const int left = stride * (2 * tid + 1) - 1, right = left + stride;
      tree[PADDED(right)] += tree[PADDED(left)];
    }
    stride <<= 1;
  }
  if (tid == 0) {
    totals[blockIdx.x] = tree[PADDED(n - 1)];
    tree[PADDED(n - 1)] = 0;
  }
  for (int active = 1; active < n; active <<= 1) {
    stride >>= 1;
    __syncthreads();
    if (tid < active) {
      const int left = stride * (2 * tid + 1) - 1, right = left + stride;
      const int carried = tree[PADDED(left)];
      tree[PADDED(left)] = tree[PADDED(right)];
      tree[PADDED(right)] += carried;
    }
  }
  __syncthreads();
  sums[first + low] = tree[PADDED(low)];
  sums[first + high] = tree[PADDED(high)];
}

void scanRows(int *sums, int *totals, const int *counts, int rows) {
  scanRowsKernel<<<rows, ROW / 2, PADDED(ROW) * sizeof(int)>>>(sums, totals, counts, ROW);
}

#else

// A running sum takes a cycle per element, which keeps up with memory.
void scanRows(int *__restrict__ sums, int *__restrict__ totals, const int *__restrict__ counts,
              int rows) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const int *in = counts + size_t(row) * ROW;
    int *out = sums + size_t(row) * ROW;
    int sum = 0;
#pragma GCC unroll 8
    for (int i = 0; i < ROW; ++i) {
      out[i] = sum;
      sum += in[i];
    }
    totals[row] = sum;
  }
}

#endif

int main() {
  const int rows = 10000;
  Random random(31);
  std::vector<int> input(size_t(rows) * ROW);
  for (int &count : input)
    count = random.bits() >> 22;
  Buffer<int> counts(input), sums(input.size()), totals(rows);
  const auto verify = [&] {
    const auto gotSums = sums.download(), gotTotals = totals.download();
    for (int row = 0; row < rows; ++row) {
      int want = 0;
      for (int i = row * ROW; i < (row + 1) * ROW; want += input[i++])
        if (gotSums[i] != want)
          return false;
      if (gotTotals[row] != want)
        return false;
    }
    return true;
  };
  return benchmark(
      "blelloch", [&] { scanRows(sums.data(), totals.data(), counts.data(), rows); }, verify);
}
