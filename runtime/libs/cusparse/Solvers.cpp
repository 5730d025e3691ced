// Triangular solves and the incomplete LU factorisation.
#include "Operands.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

struct cusparseSpSMDescr {
  bool analysed = false;
};
struct cusparseSpSVDescr : cusparseSpSMDescr {};

struct csrilu02Info {
  /// The first row with a zero or missing diagonal, in the matrix's base, or else -1.
  std::shared_ptr<int> zeroPivot = std::make_shared<int>(-1);
};

namespace {

/// Substitution. Entries of the other triangle are ignored, and those of a row may be in any order.
template <class W>
void solve(W alpha, const cusparseSpMatDescr &a, cusparseOperation_t op,
           const cusparseDnMatDescr &b, const cusparseDnMatDescr &c) {
  const Csr<W> matrix(a, op);
  const Dense<W> in(b, true), out(c, false);
  const bool lower = (a.fill == CUSPARSE_FILL_MODE_LOWER) == !op;
  const auto solveColumn = [&](ptrdiff_t column) {
    for (int done = 0; done < a.rows; ++done) {
      const int row = lower ? done : a.rows - 1 - done;
      W rest = alpha * in(row, column), diagonal = 0;
      for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
        if (matrix.columns[k] == row)
          diagonal = matrix.values[k];
        else if ((matrix.columns[k] < row) == lower)
          rest -= matrix.values[k] * out(matrix.columns[k], column);
      }
      out(row, column) = a.diagonal == CUSPARSE_DIAG_TYPE_UNIT ? rest : rest / diagonal;
    }
  };
  forRanges(c.columnsAfterOp(), 1, [&](size_t begin, size_t end) {
    for (size_t column = begin; column < end; ++column)
      solveColumn(ptrdiff_t(column));
  });
  out.store();
}

cusparseStatus_t checkSolve(CU2CPP_SPSM) {
  const cusparseStatus_t status = checkProduct(handle, aOp, bOp, alpha, a, b, c, computeType);
  return status ? status : validIf(state && a->rows == a->columns);
}

/// A square CSR matrix whose rows are sorted.
struct Square {
  int order;
  Indices offsets, columns;

  /// The position of the row's diagonal entry, or -1.
  int diagonal(int row) const {
    for (int k = offsets[row]; k < offsets[row + 1]; ++k)
      if (columns[k] == row)
        return k;
    return -1;
  }
};

/// Gaussian elimination that drops whatever falls outside the pattern. Returns the first row whose
/// pivot is zero, or -1.
template <class W> int factorIncompletely(const Square &matrix, W *values) {
  std::vector<int> diagonals(matrix.order), positionInRow(matrix.order, -1);
  int zeroPivot = -1;
  for (int row = 0; row < matrix.order; ++row) {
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
    diagonals[row] = matrix.diagonal(row);
    if (zeroPivot < 0 && (diagonals[row] < 0 || values[diagonals[row]] == W()))
      zeroPivot = row;
  }
  return zeroPivot;
}

int firstMissingDiagonal(const Square &matrix) {
  for (int row = 0; row < matrix.order; ++row)
    if (matrix.diagonal(row) < 0)
      return row;
  return -1;
}

cusparseStatus_t checkIlu(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description,
                          csrilu02Info_t info) {
  if (!handle || m < 0 || nnz < 0 || !description || !info)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return description->type == CUSPARSE_MATRIX_TYPE_GENERAL
             ? CUSPARSE_STATUS_SUCCESS
             : CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
}

/// Queues `step`, which takes the matrix and returns the row of a zero pivot or -1.
template <class Step>
cusparseStatus_t queueIlu(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description,
                          const int *offsets, const int *columns, csrilu02Info_t info, Step step) {
  if (const cusparseStatus_t status = checkIlu(handle, m, nnz, description, info))
    return status;
  return queue(handle, {}, [=, base = description->base, zeroPivot = info->zeroPivot] {
    const int row =
        step(Square{m, {offsets, CUSPARSE_INDEX_32I, base}, {columns, CUSPARSE_INDEX_32I, base}});
    *zeroPivot = row < 0 ? -1 : row + base;
  });
}

} // namespace

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *state) { return create(state); }
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpSM_bufferSize(CU2CPP_SPSM, size_t *bytes) {
  return answerSize(checkSolve(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state), bytes);
}

cusparseStatus_t cusparseSpSM_analysis(CU2CPP_SPSM, void *) {
  const cusparseStatus_t status =
      checkSolve(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state);
  if (status == CUSPARSE_STATUS_SUCCESS)
    state->analysed = true;
  return status;
}

cusparseStatus_t cusparseSpSM_solve(CU2CPP_SPSM) {
  if (const cusparseStatus_t status =
          checkSolve(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state))
    return status;
  return queue(handle, validIf(state->analysed),
               [=, scale = handle->scalar(alpha, computeType), a = *a, b = b->after(bOp), c = *c] {
                 withArithmetic(computeType, [&]<class W>(W) {
                   solve(valueAs<W>(scale.value()), a, aOp, b, c);
                 });
               });
}

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *state) { return create(state); }
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpSV_bufferSize(CU2CPP_SPSV, size_t *bytes) {
  return cusparseSpSM_bufferSize(handle, op, {}, alpha, a, x, y, computeType, {}, state, bytes);
}

cusparseStatus_t cusparseSpSV_analysis(CU2CPP_SPSV, void *buffer) {
  return cusparseSpSM_analysis(handle, op, {}, alpha, a, x, y, computeType, {}, state, buffer);
}

cusparseStatus_t cusparseSpSV_solve(CU2CPP_SPSV) {
  return cusparseSpSM_solve(handle, op, {}, alpha, a, x, y, computeType, {}, state);
}

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info) { return create(info); }
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int *position) {
  if (!handle || !info || !position)
    return CUSPARSE_STATUS_INVALID_VALUE;
  if (const cusparseStatus_t status = runNow(handle, [&] { *position = *info->zeroPivot; }))
    return status;
  return *position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

#define DEFINE_ILU(P, T)                                                                           \
  cusparseStatus_t cusparse##P##csrilu02_bufferSize(                                               \
      cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description,                     \
      std::add_pointer_t<T>, const int *, const int *, csrilu02Info_t info, int *bytes) {          \
    return answerSize(checkIlu(handle, m, nnz, description, info), bytes);                         \
  }                                                                                                \
  cusparseStatus_t cusparse##P##csrilu02_analysis(                                                 \
      cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description, const T *,          \
      const int *offsets, const int *columns, csrilu02Info_t info, cusparseSolvePolicy_t,          \
      void *) {                                                                                    \
    return queueIlu(handle, m, nnz, description, offsets, columns, info, firstMissingDiagonal);    \
  }                                                                                                \
  cusparseStatus_t cusparse##P##csrilu02(CU2CPP_ILU(T), cusparseSolvePolicy_t, void *) {           \
    return queueIlu(                                                                               \
        handle, m, nnz, description, offsets, columns, info,                                       \
        [=](const Square &matrix) { return factorIncompletely(matrix, cu2cpp::values(values)); }); \
  }

DEFINE_ILU(S, float)
DEFINE_ILU(D, double)
DEFINE_ILU(C, cuComplex)
DEFINE_ILU(Z, cuDoubleComplex)
