// Triangular solves.
#include "Operands.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

struct cusparseSpSMDescr {
  /// The matrix's values as the analysis found them, which are the ones that a GPU solves with.
  std::shared_ptr<std::vector<char>> values;
  /// These too, so one matrix can stand for both of its triangles.
  cusparseFillMode_t fill{};
  cusparseDiagType_t diagonal{};
};
struct cusparseSpSVDescr : cusparseSpSMDescr {};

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

/// Before a solve, the vectors may still be null.
cusparseStatus_t checkPreparation(CU2CPP_SPSM) {
  if (b && c)
    return checkSolve(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state);
  return validIf(handle && a && state && a->rows == a->columns);
}

} // namespace

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *state) { return create(state); }
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpSM_bufferSize(CU2CPP_SPSM, size_t *bytes) {
  return answerSize(checkPreparation(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state),
                    bytes);
}

cusparseStatus_t cusparseSpSM_analysis(CU2CPP_SPSM, void *) {
  if (const cusparseStatus_t status =
          checkPreparation(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state))
    return status;
  state->fill = a->fill;
  state->diagonal = a->diagonal;
  state->values = std::make_shared<std::vector<char>>(a->nnz * elementBytes(a->type));
  const auto describe = [a = *a](Accesses &accesses) { a.declare(accesses, Use::Read); };
  return queue(handle, {}, describe,
               [kept = state->values, values = static_cast<const char *>(a->values)] {
                 std::copy_n(values, kept->size(), kept->begin());
               });
}

cusparseStatus_t cusparseSpSM_solve(CU2CPP_SPSM) {
  if (const cusparseStatus_t status =
          checkSolve(handle, aOp, bOp, alpha, a, b, c, computeType, {}, state))
    return status;
  if (!state->values || state->values->size() != a->nnz * elementBytes(a->type))
    return CUSPARSE_STATUS_INVALID_VALUE;
  cusparseSpMatDescr analysed = *a;
  analysed.fill = state->fill;
  analysed.diagonal = state->diagonal;
  analysed.values = state->values->data();
  const Scalar scale = handle->scalar(alpha, computeType);
  const auto describe = [=, b = *b, c = *c](Accesses &accesses) {
    accesses.factor(scale);
    analysed.declarePattern(accesses, Use::Read);
    accesses.reads("the right-hand side", b.footprint());
    accesses.writes("the solution", c.footprint());
  };
  return queue(handle, {}, describe, [=, kept = state->values, b = b->after(bOp), c = *c] {
    withArithmetic(computeType,
                   [&]<class W>(W) { solve(valueAs<W>(scale.value()), analysed, aOp, b, c); });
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
