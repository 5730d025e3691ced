// Column-major matrices of any element type.
#pragma once

#include "common/Elements.h"
#include "common/Work.h"

#include <cu2cpp/blas/types.h>

#include <algorithm>
#include <memory>

namespace cu2cpp {

struct Matrix {
  const void *data;
  cudaDataType type;
  int rows, columns, leading; ///< As stored.
  cublasOperation_t op = CUBLAS_OP_N;

  /// A matrix that has the given shape after `op`.
  static Matrix operand(const void *data, cudaDataType type, int rows, int columns, int leading,
                        cublasOperation_t op) {
    if (op != CUBLAS_OP_N)
      std::swap(rows, columns);
    return {data, type, rows, columns, leading, op};
  }

  bool isValid() const {
    return rows >= 0 && columns >= 0 && leading >= std::max(rows, 1) && unsigned(op) <= CUBLAS_OP_C;
  }
  int rowsAfterOp() const { return op == CUBLAS_OP_N ? rows : columns; }
  int columnsAfterOp() const { return op == CUBLAS_OP_N ? columns : rows; }
  Elements column(size_t index) const {
    return Elements(data, type).from(ptrdiff_t(index) * leading);
  }

  Footprint footprint() const { return {data, elementBytes(type), rows, columns, leading}; }

  /// Calls `work` with the index of each column, on several threads.
  template <class Work> void forColumns(const Work &work) const {
    constexpr size_t kElementsPerTask = 16384;
    forRanges(columns, kElementsPerTask / std::max(rows, 1), [&](size_t begin, size_t end) {
      for (size_t index = begin; index < end; ++index)
        work(index);
    });
  }
};

/// A matrix with elements of type W: the stored one if it has them, or else room for a copy.
template <class W> class Working {
public:
  explicit Working(const Matrix &stored)
      : stored_(stored),
        copy_(stored.type == kDataType<W>
                  ? nullptr
                  : std::make_unique_for_overwrite<W[]>(size_t(stored.rows) * stored.columns)) {}

  int leading() const { return copy_ ? std::max(stored_.rows, 1) : stored_.leading; }
  W *column(size_t index) const {
    return (copy_ ? copy_.get() : static_cast<W *>(const_cast<void *>(stored_.data))) +
           index * leading();
  }

  /// Takes the values of `source`, which has the same shape.
  void load(const Matrix &source) const {
    if (source.data != column(0))
      stored_.forColumns(
          [&](size_t index) { source.column(index).read(column(index), source.rows); });
  }

  /// Brings the stored matrix up to date.
  void store() const {
    if (copy_)
      stored_.forColumns(
          [&](size_t index) { stored_.column(index).write(column(index), stored_.rows); });
  }

private:
  Matrix stored_;
  std::unique_ptr<W[]> copy_;
};

} // namespace cu2cpp
