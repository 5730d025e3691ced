// Sparse and dense operands in the one form that the arithmetic is written for.
#pragma once

#include "Objects.h"

#include <vector>

namespace cu2cpp::sparse {

/// The entries of a matrix, or of its transpose, grouped by row and otherwise in their order.
struct Pattern {
  std::vector<int> offsets, columns;
  std::vector<int> sources; ///< The position of each entry in the stored matrix.
};

Pattern groupByRow(const cusparseSpMatDescr &matrix, bool transposed);

/// op(matrix) as zero-based CSR with elements of type W. Copies nothing if it is stored so.
template <class W> class Csr {
public:
  Csr(const cusparseSpMatDescr &matrix, cusparseOperation_t op)
      : rows(matrix.rowsAfter(op)), offsets(static_cast<const int *>(matrix.outer.data)),
        columns(static_cast<const int *>(matrix.inner.data)),
        values(static_cast<const W *>(matrix.values)) {
    const bool conjugates = kIsComplex<W> && op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    if (matrix.format == (op ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR) &&
        matrix.outer.isPlain() && matrix.inner.isPlain() && matrix.type == kDataType<W> &&
        matrix.nnz > 0 && !conjugates)
      return;
    pattern_ = groupByRow(matrix, op);
    std::vector<W> stored(matrix.nnz);
    Elements(matrix.values, matrix.type).read(stored.data(), stored.size());
    values_.reserve(stored.size());
    for (const int source : pattern_.sources)
      values_.push_back(conjugates ? conjugate(stored[source]) : stored[source]);
    offsets = pattern_.offsets.data(), columns = pattern_.columns.data(), values = values_.data();
  }
  Csr(const Csr &) = delete;
  Csr &operator=(const Csr &) = delete;
  ~Csr() = default;

  int rows;
  const int *offsets, *columns;
  const W *values;

private:
  Pattern pattern_;
  std::vector<W> values_;
};

/// The pattern of a CSR matrix of the older API.
struct Rows {
  Rows(int count, const cusparseMatDescr &description, const int *offsets, const int *columns)
      : count(count), offsets{offsets, CUSPARSE_INDEX_32I, description.base},
        columns{columns, CUSPARSE_INDEX_32I, description.base} {}

  /// `entries` is 0 where only the offsets are used.
  void declare(Accesses &accesses, Use use, long entries) const {
    accesses.add("the row offsets", use, offsets.footprint(count > 0 ? count + 1L : 0));
    accesses.add("the column indices", use, columns.footprint(entries));
  }

  int count;
  Indices offsets, columns;
};

inline cusparseStatus_t checkGeneral(cusparseMatDescr_t description) {
  if (!description)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return description->type == CUSPARSE_MATRIX_TYPE_GENERAL
             ? CUSPARSE_STATUS_SUCCESS
             : CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
}

/// A dense matrix of either order with elements of type W.
template <class W> class Dense : public Working<W> {
public:
  /// Reads the stored values if `loads`.
  Dense(const cusparseDnMatDescr &matrix, bool loads)
      : Working<W>(matrix), rowStep(matrix.isTransposed() ? this->leading() : 1),
        columnStep(matrix.isTransposed() ? 1 : this->leading()), first_(this->column(0)) {
    if (loads)
      this->load(matrix);
  }
  W &operator()(ptrdiff_t row, ptrdiff_t column) const {
    return first_[row * rowStep + column * columnStep];
  }

  ptrdiff_t rowStep, columnStep;

private:
  W *first_;
};

/// Refuses the conjugate of a dense operand.
inline cusparseStatus_t checkDenseOperation(cusparseOperation_t op, cudaDataType type) {
  if (op != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE || !isComplex(type))
    return validIf(isValid(op));
  reportUnsupported("the conjugate transpose of a dense cuSPARSE operand");
  return CUSPARSE_STATUS_NOT_SUPPORTED;
}

/// Checks the operands of c = op(a) op(b), where a is sparse.
inline cusparseStatus_t checkProduct(CU2CPP_TWO_OPERANDS(SpMat, DnMat), cusparseConstDnMatDescr_t c,
                                     cudaDataType computeType) {
  if (!handle || !alpha || !a || !b || !c || !isValid(aOp))
    return CUSPARSE_STATUS_INVALID_VALUE;
  if (const cusparseStatus_t status = checkDenseOperation(bOp, b->type))
    return status;
  const cusparseDnMatDescr right = b->after(bOp);
  if (a->columnsAfter(aOp) != right.rowsAfterOp() || a->rowsAfter(aOp) != c->rowsAfterOp() ||
      right.columnsAfterOp() != c->columnsAfterOp())
    return CUSPARSE_STATUS_INVALID_VALUE;
  return checkTypes(computeType, {a->type, b->type, c->type});
}

} // namespace cu2cpp::sparse
