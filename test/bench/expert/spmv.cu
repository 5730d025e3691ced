// CSR sparse matrix times vector, one thread per row. Rows hold from 0 to about 300 entries.
#include "common.h"

template <typename Index, typename Value> struct CsrView {
  Index numRows;
  const Index *rowOffsets;
  const Index *columns;
  const Value *values;
};

using Matrix = CsrView<int, float>;

#ifndef CPU_BASELINE

template <typename Index, typename Value>
__device__ Value rowDot(const CsrView<Index, Value> &a, Index row, const Value *__restrict__ x) {
  Value dot = 0;
  for (Index k = a.rowOffsets[row]; k < a.rowOffsets[row + 1]; ++k)
    dot += a.values[k] * __ldg(&x[a.columns[k]]);
  return dot;
}

template <typename Index, typename Value>
__global__ void spmvCsrScalar(CsrView<Index, Value> a, const Value *__restrict__ x,
                              Value *__restrict__ y) {
  const Index row = blockDim.x * blockIdx.x + threadIdx.x;
  if (row >= a.numRows)
    return;
  y[row] = rowDot(a, row, x);
}

void spmv(Matrix a, const float *x, float *y) {
  spmvCsrScalar<<<DIV_UP(a.numRows, 128), 128>>>(a, x, y);
}

#else

// Most rows are too short for gathers to pay, so the inner loop is left to the compiler.
void spmv(Matrix a, const float *__restrict__ x, float *__restrict__ y) {
#pragma omp parallel for schedule(dynamic, 4096)
  for (int row = 0; row < a.numRows; ++row) {
    float dot = 0;
    for (int k = a.rowOffsets[row]; k < a.rowOffsets[row + 1]; ++k)
      dot += a.values[k] * x[a.columns[k]];
    y[row] = dot;
  }
}

#endif

int main() {
  const int n = 400009, band = 20000;
  Random random(5);
  std::vector<int> offsets{0}, columns;
  for (int row = 0; row < n; ++row) {
    const int length = random.bits() % 50 == 0 ? 60 + random.bits() % 240 : random.bits() % 24;
    for (int k = 0; k < length; ++k)
      columns.push_back((row + n - band / 2 + int(random.bits() % band)) % n);
    std::sort(columns.end() - length, columns.end());
    offsets.push_back(int(columns.size()));
  }
  const auto values = random.floats(columns.size(), -1, 1), input = random.floats(n, -1, 1);
  Buffer<int> rowOffsets(offsets), columnIndices(columns);
  Buffer<float> entries(values), x(input), y(std::vector<float>(n, -99.0f));
  const Matrix a{n, rowOffsets.data(), columnIndices.data(), entries.data()};
  const auto verify = [&] {
    const auto got = y.download();
    for (int row = 0; row < n; ++row) {
      double want = 0;
      for (int k = offsets[row]; k < offsets[row + 1]; ++k)
        want += double(values[k]) * input[columns[k]];
      if (!closeTo(got[row], want, 1e-4))
        return false;
    }
    return true;
  };
  return benchmark("spmv", [&] { spmv(a, x.data(), y.data()); }, verify);
}
