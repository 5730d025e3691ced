// Products with a sparse operand or result: SpMV, SpMM and SpGEMM on Eigen, and SDDMM.
#include "Operands.h"

#include <Eigen/SparseCore>

#include <functional>

using namespace cu2cpp;
using namespace cu2cpp::sparse;

struct cusparseSpGEMMDescr {
  /// Writes the product that the last compute step made. As on a GPU, the alpha that counts is the
  /// copy's.
  std::function<void(Number alpha, const cusparseSpMatDescr &)> copyTo;
};

namespace {

constexpr double kOperationsPerTask = 32768;

template <class W> using EigenCsr = Eigen::SparseMatrix<W, Eigen::RowMajor, int>;

template <class W> auto mapRows(const Csr<W> &matrix, size_t begin, size_t end, int columns) {
  return Eigen::Map<const EigenCsr<W>>(ptrdiff_t(end - begin), columns,
                                       matrix.offsets[end] - matrix.offsets[begin],
                                       matrix.offsets + begin, matrix.columns, matrix.values);
}

/// `Order` picks Eigen's loop order. Either gives the right result for any steps.
template <int Order, class W>
auto mapDense(const Dense<W> &matrix, size_t firstRow, size_t rows, int columns) {
  using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Eigen::Map<Eigen::Matrix<W, Eigen::Dynamic, Eigen::Dynamic, Order>, 0, Steps>(
      &matrix(ptrdiff_t(firstRow), 0), ptrdiff_t(rows), columns,
      Order == Eigen::RowMajor ? Steps(matrix.rowStep, matrix.columnStep)
                               : Steps(matrix.columnStep, matrix.rowStep));
}

template <class W>
void multiply(W alpha, const Csr<W> &a, const cusparseDnMatDescr &b, W beta,
              const cusparseDnMatDescr &c) {
  const Dense<W> right(b, alpha != W()), out(c, beta != W());
  const int inner = b.rowsAfterOp(), columns = c.columnsAfterOp();
  const double perRow = (double(a.offsets[a.rows]) / (a.rows + 1) + 1) * (columns + 1);
  forRanges(a.rows, size_t(kOperationsPerTask / perRow), [&](size_t begin, size_t end) {
    for (int column = 0; column < columns; ++column)
      for (auto row = ptrdiff_t(begin); row < ptrdiff_t(end); ++row)
        out(row, column) = beta == W() ? W() : beta * out(row, column);
    if (alpha == W())
      return;
    const auto accumulate = [&]<int Order>() {
      mapDense<Order>(out, begin, end - begin, columns).noalias() +=
          (alpha * mapRows(a, begin, end, inner)) * mapDense<Order>(right, 0, inner, columns);
    };
    if (b.isTransposed() && columns > 1)
      accumulate.template operator()<Eigen::RowMajor>();
    else
      accumulate.template operator()<Eigen::ColMajor>();
  });
  out.store();
}

bool batchesFit(int a, int b, int c) { return (a == 1 || a == c) && (b == 1 || b == c); }

cusparseStatus_t checkSampled(CU2CPP_TWO_OPERANDS(DnMat, DnMat), const void *beta,
                              cusparseSpMatDescr_t c, cudaDataType computeType) {
  if (!handle || !alpha || !beta || !a || !b || !c ||
      !batchesFit(a->batches, b->batches, c->batches))
    return CUSPARSE_STATUS_INVALID_VALUE;
  for (const cusparseOperation_t op : {aOp, bOp})
    if (const cusparseStatus_t status = checkDenseOperation(op, computeType))
      return status;
  const cusparseDnMatDescr left = a->after(aOp), right = b->after(bOp);
  if (left.columnsAfterOp() != right.rowsAfterOp() || left.rowsAfterOp() != c->rows ||
      right.columnsAfterOp() != c->columns)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return checkTypes(computeType, {a->type, b->type, c->type});
}

template <class W>
void sample(W alpha, const cusparseDnMatDescr &a, const cusparseDnMatDescr &b, W beta,
            const cusparseSpMatDescr &c) {
  const Dense<W> left(a, true), right(b, true);
  const Pattern pattern = groupByRow(c, false);
  const Elements stored(c.values, c.type);
  std::vector<W> results(c.nnz);
  if (beta != W())
    stored.read(results.data(), results.size());
  forRanges(c.rows, 1, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
      for (int k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k) {
        W sum = 0;
        for (int i = 0; i < a.columnsAfterOp(); ++i)
          sum += left(ptrdiff_t(row), i) * right(i, pattern.columns[k]);
        W &result = results[pattern.sources[k]];
        result = alpha * sum + beta * result;
      }
  });
  stored.write(results.data(), results.size());
}

cusparseStatus_t checkSparseProduct(CU2CPP_SPGEMM) {
  if (!handle || !alpha || !beta || !a || !b || !c || !state || a->columns != b->rows ||
      a->rows != c->rows || b->columns != c->columns)
    return CUSPARSE_STATUS_INVALID_VALUE;
  if (aOp || bOp || c->format != CUSPARSE_FORMAT_CSR)
    return CUSPARSE_STATUS_NOT_SUPPORTED;
  return checkTypes(computeType, {a->type, b->type, c->type});
}

template <class W>
void multiplySparse(const cusparseSpMatDescr &a, const cusparseSpMatDescr &b, W beta,
                    cusparseSpMatDescr &c, cusparseSpGEMMDescr &state) {
  const Csr<W> left(a, {}), right(b, {});
  const auto product = std::make_shared<EigenCsr<W>>(mapRows(left, 0, a.rows, a.columns) *
                                                     mapRows(right, 0, b.rows, b.columns));
  const auto added = std::make_shared<EigenCsr<W>>(a.rows, b.columns);
  if (beta != W())
    c.forEntries([&](int k, int row, int column) {
      added->coeffRef(row, column) += beta * valueAs<W>(Elements(c.values, c.type).from(k).first());
    });
  c.nnz = int(EigenCsr<W>(*product + *added).nonZeros());
  state.copyTo = [product, added](Number alpha, const cusparseSpMatDescr &out) {
    const EigenCsr<W> sum = valueAs<W>(alpha) * *product + *added;
    for (int row = 0; row <= out.rows; ++row)
      out.outer.set(row, sum.outerIndexPtr()[row]);
    for (int k = 0; k < out.nnz; ++k)
      out.inner.set(k, sum.innerIndexPtr()[k]);
    Elements(out.values, out.type).write(sum.valuePtr(), out.nnz);
  };
}

} // namespace

cusparseStatus_t cusparseSpMM_preprocess(CU2CPP_SPMM, void *) {
  const cusparseStatus_t status = checkProduct(handle, aOp, bOp, alpha, a, b, c, computeType);
  return status ? status : validIf(beta && batchesFit(a->batches, b->batches, c->batches));
}

cusparseStatus_t cusparseSpMM_bufferSize(CU2CPP_SPMM, size_t *bytes) {
  return answerSize(
      cusparseSpMM_preprocess(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, nullptr),
      bytes);
}

cusparseStatus_t cusparseSpMM(CU2CPP_SPMM, void *) {
  if (const cusparseStatus_t status =
          cusparseSpMM_preprocess(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, nullptr))
    return status;
  const Scalar ofProduct = handle->scalar(alpha, computeType),
               ofC = handle->scalar(beta, computeType);
  const auto describe = [=, a = *a, b = *b, c = *c](Accesses &accesses) {
    accesses.factor(ofProduct);
    accesses.factor(ofC);
    if (accesses.hasProduct())
      a.declare(accesses, Use::Read);
    accesses.operand("the dense operand", b.footprint());
    accesses.result("the result", c.footprint());
  };
  return queue(handle, {}, describe, [=, a = *a, b = *b, c = *c] {
    withArithmetic(computeType, [&]<class W>(W) {
      for (int i = 0; i < c.batches; ++i)
        multiply(valueAs<W>(ofProduct.value()), Csr<W>(a.batch(i), aOp), b.batch(i).after(bOp),
                 valueAs<W>(ofC.value()), c.batch(i));
    });
  });
}

cusparseStatus_t cusparseSpMV_preprocess(CU2CPP_SPMV, void *buffer) {
  return cusparseSpMM_preprocess(handle, op, {}, alpha, a, x, beta, y, computeType, {}, buffer);
}

cusparseStatus_t cusparseSpMV_bufferSize(CU2CPP_SPMV, size_t *bytes) {
  return cusparseSpMM_bufferSize(handle, op, {}, alpha, a, x, beta, y, computeType, {}, bytes);
}

cusparseStatus_t cusparseSpMV(CU2CPP_SPMV, void *buffer) {
  return cusparseSpMM(handle, op, {}, alpha, a, x, beta, y, computeType, {}, buffer);
}

cusparseStatus_t cusparseSDDMM_preprocess(CU2CPP_SDDMM, void *) {
  return checkSampled(handle, aOp, bOp, alpha, a, b, beta, c, computeType);
}

cusparseStatus_t cusparseSDDMM_bufferSize(CU2CPP_SDDMM, size_t *bytes) {
  return answerSize(checkSampled(handle, aOp, bOp, alpha, a, b, beta, c, computeType), bytes);
}

cusparseStatus_t cusparseSDDMM(CU2CPP_SDDMM, void *) {
  if (const cusparseStatus_t status =
          checkSampled(handle, aOp, bOp, alpha, a, b, beta, c, computeType))
    return status;
  const Scalar ofProduct = handle->scalar(alpha, computeType),
               ofC = handle->scalar(beta, computeType);
  const auto describe = [=, a = *a, b = *b, c = *c](Accesses &accesses) {
    accesses.factor(ofProduct);
    accesses.factor(ofC);
    accesses.operand("A", a.footprint());
    accesses.operand("B", b.footprint());
    c.declarePattern(accesses, Use::Read);
    accesses.result("the values of C", c.valueFootprint());
  };
  return queue(handle, {}, describe, [=, a = *a, b = *b, c = *c] {
    withArithmetic(computeType, [&]<class W>(W) {
      for (int i = 0; i < c.batches; ++i)
        sample(valueAs<W>(ofProduct.value()), a.batch(i).after(aOp), b.batch(i).after(bOp),
               valueAs<W>(ofC.value()), c.batch(i));
    });
  });
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *state) { return create(state); }
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpGEMM_workEstimation(CU2CPP_SPGEMM, size_t *bytes, void *) {
  return answerSize(
      checkSparseProduct(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, state), bytes);
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(CU2CPP_SPGEMM, float, size_t *bytes, void *,
                                               size_t *computeBytes) {
  const cusparseStatus_t status = answerSize(
      checkSparseProduct(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, state), bytes);
  return computeBytes ? answerSize(status, computeBytes) : status;
}

cusparseStatus_t cusparseSpGEMM_compute(CU2CPP_SPGEMM, size_t *bytes, void *buffer) {
  const cusparseStatus_t status =
      checkSparseProduct(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, state);
  if (status || !buffer)
    return answerSize(status, bytes);
  const auto describe = [&](Accesses &accesses) {
    a->declare(accesses, Use::Read);
    b->declare(accesses, Use::Read);
    for (const void *factor : {alpha, beta})
      accesses.answer("a scalar", factor, elementBytes(computeType), handle->scalarsOnDevice(),
                      Use::Read);
  };
  return runNow(handle, describe, [&] {
    withArithmetic(computeType, [&]<class W>(W) {
      multiplySparse(*a, *b, valueAs<W>(Elements(beta, computeType).first()), *c, *state);
    });
  });
}

cusparseStatus_t cusparseSpGEMM_copy(CU2CPP_SPGEMM) {
  if (const cusparseStatus_t status =
          checkSparseProduct(handle, aOp, bOp, alpha, a, b, beta, c, computeType, {}, state))
    return status;
  const Scalar scale = handle->scalar(alpha, computeType);
  const auto describe = [=, c = *c](Accesses &accesses) {
    accesses.factor(scale);
    c.declare(accesses, Use::Write);
  };
  return queue(handle, validIf(bool(state->copyTo)), describe,
               [=, copyTo = state->copyTo, c = *c] { copyTo(scale.value(), c); });
}
