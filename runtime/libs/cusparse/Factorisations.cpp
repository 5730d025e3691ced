// Incomplete LU and Cholesky factorisations of a square CSR matrix whose rows are sorted.
#include "Operands.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

struct csrilu02Info {
  /// The first row with a zero or missing diagonal, in the matrix's base, or else -1.
  std::shared_ptr<int> zeroPivot = std::make_shared<int>(-1);
};
struct csric02Info : csrilu02Info {};

namespace {

/// The position of the row's diagonal entry, or -1.
int diagonalOf(const Rows &matrix, int row) {
  for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
    if (matrix.columns[k] == row)
      return k;
  return -1;
}

/// Gaussian elimination that drops whatever falls outside the pattern. Returns the first row whose
/// pivot is zero, or -1.
template <class W> int factorLu(const Rows &matrix, W *values) {
  std::vector<int> diagonals(matrix.count), positionInRow(matrix.count, -1);
  int zeroPivot = -1;
  for (int row = 0; row < matrix.count; ++row) {
    const int begin = matrix.offsets[row], end = matrix.offsets[row + 1];
    for (int k = begin; k < end; ++k)
      positionInRow[matrix.columns[k]] = k;
    for (int k = begin; k < end && matrix.columns[k] < row; ++k) {
      const int above = matrix.columns[k], pivot = diagonals[above];
      if (pivot < 0)
        continue;
      values[k] /= values[pivot];
      for (int j = pivot + 1; j < matrix.offsets[above + 1]; ++j)
        if (const int target = positionInRow[matrix.columns[j]]; target >= begin)
          values[target] -= values[k] * values[j];
    }
    diagonals[row] = diagonalOf(matrix, row);
    if (zeroPivot < 0 && (diagonals[row] < 0 || values[diagonals[row]] == W()))
      zeroPivot = row;
  }
  return zeroPivot;
}

int firstMissingDiagonal(const Rows &matrix) {
  for (int row = 0; row < matrix.count; ++row)
    if (diagonalOf(matrix, row) < 0)
      return row;
  return -1;
}

/// The same for L times its conjugate transpose. Only the lower triangle is read and written.
template <class W> int factorCholesky(const Rows &matrix, W *values) {
  std::vector<int> diagonals(matrix.count), positionInRow(matrix.count, -1);
  int zeroPivot = -1;
  for (int row = 0; row < matrix.count; ++row) {
    const int begin = matrix.offsets[row], end = matrix.offsets[row + 1];
    diagonals[row] = diagonalOf(matrix, row);
    for (int k = begin; k < end && matrix.columns[k] <= row; ++k) {
      const int above = matrix.columns[k], pivot = diagonals[above];
      for (int j = matrix.offsets[above]; j < pivot; ++j)
        if (const int own = positionInRow[matrix.columns[j]]; own >= begin)
          values[k] -= values[own] * conjugate(values[j]);
      if (above < row && pivot >= 0)
        values[k] /= values[pivot];
      positionInRow[above] = k;
    }
    const int own = diagonals[row];
    if (zeroPivot < 0 && (own < 0 || !(std::real(values[own]) > 0)))
      zeroPivot = row;
    if (own >= 0)
      values[own] = std::sqrt(std::real(values[own]));
  }
  return zeroPivot;
}

cusparseStatus_t check(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description,
                       csrilu02Info_t info) {
  return handle && m >= 0 && nnz >= 0 && info ? checkGeneral(description)
                                              : CUSPARSE_STATUS_INVALID_VALUE;
}

/// Queues `step`, which takes the matrix and returns the row of a zero pivot or -1. It updates
/// `values`.
template <class Step>
cusparseStatus_t queueStep(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description,
                           const int *offsets, const int *columns, csrilu02Info_t info,
                           const Footprint &values, Step step) {
  if (const cusparseStatus_t status = check(handle, m, nnz, description, info))
    return status;
  const Rows matrix(m, *description, offsets, columns);
  const auto describe = [=](Accesses &accesses) {
    matrix.declare(accesses, Use::Read, nnz);
    accesses.updates("the values", values);
  };
  return queue(handle, {}, describe, [step, matrix, zeroPivot = info->zeroPivot] {
    const int row = step(matrix);
    *zeroPivot = row < 0 ? -1 : row + matrix.offsets.base;
  });
}

} // namespace

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info) { return create(info); }
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) { return destroy(info); }
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t *info) { return create(info); }
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int *position) {
  if (!handle || !info || !position)
    return CUSPARSE_STATUS_INVALID_VALUE;
  // It may lie on the host or the device, whatever the pointer mode.
  const auto describe = [](Accesses &) {};
  if (const cusparseStatus_t status =
          runNow(handle, describe, [&] { *position = *info->zeroPivot; }))
    return status;
  return *position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info,
                                            int *position) {
  return cusparseXcsrilu02_zeroPivot(handle, info, position);
}

#define DEFINE_FACTORISATION(P, kind, T, factor)                                                   \
  cusparseStatus_t cusparse##P##kind##_bufferSize(                                                 \
      cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description, T *, const int *,   \
      const int *, kind##Info_t info, int *bytes) {                                                \
    return answerSize(check(handle, m, nnz, description, info), bytes);                            \
  }                                                                                                \
  cusparseStatus_t cusparse##P##kind##_analysis(                                                   \
      cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description, const T *,          \
      const int *offsets, const int *columns, kind##Info_t info, cusparseSolvePolicy_t, void *) {  \
    return queueStep(handle, m, nnz, description, offsets, columns, info, {},                      \
                     firstMissingDiagonal);                                                        \
  }                                                                                                \
  cusparseStatus_t cusparse##P##kind(CU2CPP_INCOMPLETE(kind, T), cusparseSolvePolicy_t, void *) {  \
    return queueStep(handle, m, nnz, description, offsets, columns, info, vectorAt(values, nnz),   \
                     [=](const Rows &matrix) { return factor(matrix, cu2cpp::values(values)); });  \
  }
#define DEFINE_FACTORISATIONS(P, T)                                                                \
  DEFINE_FACTORISATION(P, csrilu02, T, factorLu)                                                   \
  DEFINE_FACTORISATION(P, csric02, T, factorCholesky)

CU2CPP_EACH_SPARSE_PRECISION(DEFINE_FACTORISATIONS)
