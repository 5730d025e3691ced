// What cuBLAS adds to BLAS, in each precision: geam, dgmm, and batched solvers.
#include "Call.h"
#include "blas/Lapack.h"
#include "common/Matrix.h"

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

/// Undoes byConvention().
template <class W> W valueOf(W scalar) { return scalar; }
template <class W> W valueOf(const W *scalar) { return *scalar; }

/// scale * op(matrix), which is not read if the scale is zero.
template <class W> struct Term {
  W scale;
  CBLAS_TRANSPOSE op;
  const W *matrix;
  size_t leading;

  W operator()(size_t row, size_t column) const {
    if (scale == W())
      return scale;
    if (op == CblasNoTrans)
      return scale * matrix[column * leading + row];
    const W element = matrix[row * leading + column];
    return scale * (op == CblasConjTrans ? conjugate(element) : element);
  }
};

/// c = left + right, in tiles, so that a transposed term uses whole cache lines.
template <class W> void add(size_t m, size_t n, Term<W> left, Term<W> right, W *c, size_t ldc) {
  constexpr size_t kTile = 32;
  forRanges(n, 4 * kTile, [=](size_t begin, size_t end) {
    for (size_t top = 0; top < m; top += kTile)
      for (size_t column = begin; column < end; ++column)
        for (size_t row = top; row < std::min(m, top + kTile); ++row)
          c[column * ldc + row] = left(row, column) + right(row, column);
  });
}

/// Tells the host which argument is bad, if any; `valid` lists the arguments in LAPACK's order.
bool checkArguments(int *info, std::initializer_list<bool> valid) {
  declareHostAccess("info", Use::Write, info, sizeof *info);
  return info && (*info = badArgument(valid)) == 0;
}

/// Queues `solve(batch)` for each problem, if `valid`.
template <class Describe, class Solve>
cublasStatus_t solveEach(cublasHandle_t handle, bool valid, int batches, double operations,
                         Describe describe, Solve solve) {
  return call(
      handle, describe, [=](int count) { forBatches(count, operations, solve); },
      Checked<int>{batches, valid && batches >= 0});
}

/// LAPACK in OpenBLAS starts threads for far smaller problems than gemm does.
double factorCost(int m, int n) { return double(m) * n * 32; }

/// For Accesses::addListed().
template <class T> Footprint listedAt(T *const *list, long rows, long columns, long leading) {
  return {static_cast<const void *>(list), sizeof(T), rows, columns, leading};
}

template <class Pivot> Pivot *pivotsOf(Pivot *pivots, int n, int batch) {
  return pivots ? pivots + size_t(batch) * n : nullptr;
}

} // namespace

#define CUBLAS(name) JOIN(cublas, UPPER, name)
#define ROUTINES "cublas/Extensions.inc"
#include "blas/EachPrecision.inc"
