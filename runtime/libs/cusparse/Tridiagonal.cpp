// Tridiagonal systems, each by elimination with partial pivoting.
#include "Operands.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

namespace {

/// Where the elements of a batch lie. Systems that share one matrix have no `matrixStep`.
struct Layout {
  int order, systems;
  ptrdiff_t rowStep, matrixStep, solutionStep;
  int leastOrder = 3; ///< As cuSPARSE demands of all but the interleaved form.
};

/// Overwrites `x`. An exchange of rows fills in a second diagonal above the main one.
template <class W>
void solve(int order, ptrdiff_t step, const W *lower, const W *diagonal, const W *upper, W *x) {
  using Row = std::array<W, 4>; // From the diagonal on, and then the right-hand side.
  const auto above = [&](int row) { return row + 1 < order ? upper[row * step] : W(); };
  std::vector<Row> rows(order);
  rows[0] = {diagonal[0], above(0), W(), x[0]};
  for (int row = 1; row < order; ++row) {
    Row &pivot = rows[row - 1];
    Row next = {lower[row * step], diagonal[row * step], above(row), x[row * step]};
    if (std::abs(next[0]) > std::abs(pivot[0]))
      std::swap(pivot, next);
    const W factor = next[0] / pivot[0];
    rows[row] = {next[1] - factor * pivot[1], next[2] - factor * pivot[2], W(),
                 next[3] - factor * pivot[3]};
  }
  W first = 0, second = 0; // The two unknowns after this one.
  for (int row = order - 1; row >= 0; --row) {
    x[row * step] = (rows[row][3] - rows[row][1] * first - rows[row][2] * second) / rows[row][0];
    second = std::exchange(first, x[row * step]);
  }
}

cusparseStatus_t check(cusparseHandle_t handle, const Layout &layout) {
  return validIf(
      handle && layout.order >= layout.leastOrder && layout.systems >= 0 &&
      (layout.rowStep != 1 || layout.solutionStep >= layout.order || layout.systems == 1));
}

template <class T>
cusparseStatus_t solveEach(cusparseHandle_t handle, Layout layout, CU2CPP_DIAGONALS(const T),
                           T *x) {
  const auto describe = [=](Accesses &accesses) {
    const auto inEachSystem = [&](const T *first, int count, ptrdiff_t step) {
      return vectorAt(first, count, layout.rowStep)
          .batched(step == 0 ? std::min(layout.systems, 1) : layout.systems, step);
    };
    // The first of the lower diagonal and the last of the upper lie outside the matrix.
    accesses.reads("the lower diagonal",
                   inEachSystem(lower + layout.rowStep, layout.order - 1, layout.matrixStep));
    accesses.reads("the diagonal", inEachSystem(diagonal, layout.order, layout.matrixStep));
    accesses.reads("the upper diagonal", inEachSystem(upper, layout.order - 1, layout.matrixStep));
    accesses.updates("the right-hand side", inEachSystem(x, layout.order, layout.solutionStep));
  };
  return queue(handle, check(handle, layout), describe, [=] {
    forRanges(layout.systems, 1, [&](size_t begin, size_t end) {
      for (size_t system = begin; system < end; ++system) {
        const size_t first = system * layout.matrixStep;
        solve(layout.order, layout.rowStep, values(lower) + first, values(diagonal) + first,
              values(upper) + first, values(x) + system * layout.solutionStep);
      }
    });
  });
}

} // namespace

#define DEFINE_SHARED(name, T)                                                                     \
  cusparseStatus_t name##_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T *,          \
                                        const T *, const T *, const T *, int ldb, size_t *bytes) { \
    return answerSize(check(handle, {m, n, 1, 0, ldb}), bytes);                                    \
  }                                                                                                \
  cusparseStatus_t name(cusparseHandle_t handle, int m, int n, CU2CPP_DIAGONALS(const T), T *b,    \
                        int ldb, void *) {                                                         \
    return solveEach(handle, {m, n, 1, 0, ldb}, lower, diagonal, upper, b);                        \
  }

#define DEFINE_TRIDIAGONAL(P, T)                                                                   \
  DEFINE_SHARED(cusparse##P##gtsv2, T)                                                             \
  DEFINE_SHARED(cusparse##P##gtsv2_nopivot, T)                                                     \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(                                   \
      cusparseHandle_t handle, int m, const T *, const T *, const T *, const T *, int batches,     \
      int stride, size_t *bytes) {                                                                 \
    return answerSize(check(handle, {m, batches, 1, stride, stride}), bytes);                      \
  }                                                                                                \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m,                  \
                                                  CU2CPP_DIAGONALS(const T), T *x, int batches,    \
                                                  int stride, void *) {                            \
    return solveEach(handle, {m, batches, 1, stride, stride}, lower, diagonal, upper, x);          \
  }                                                                                                \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(                                \
      cusparseHandle_t handle, int, int m, const T *, const T *, const T *, const T *,             \
      int batches, size_t *bytes) {                                                                \
    return answerSize(check(handle, {m, batches, batches, 1, 1, 1}), bytes);                       \
  }                                                                                                \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch(                                              \
      cusparseHandle_t handle, int, int m, CU2CPP_DIAGONALS(T), T *x, int batches, void *) {       \
    return solveEach<T>(handle, {m, batches, batches, 1, 1, 1}, lower, diagonal, upper, x);        \
  }

CU2CPP_EACH_SPARSE_PRECISION(DEFINE_TRIDIAGONAL)
