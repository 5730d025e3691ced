// What cuSPARSE's handles and descriptors hold, and what its entry points share.
#pragma once

#include "common/Matrix.h"

#include <cusparse.h>

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;

  cu2cpp::Scalar scalar(const void *address, cudaDataType type) const {
    return {address, type, scalarsOnDevice()};
  }
  bool scalarsOnDevice() const { return pointerMode == CUSPARSE_POINTER_MODE_DEVICE; }
};

struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

namespace cu2cpp::sparse {

/// An array of indices of either width and base, seen as counted from zero.
struct Indices {
  const void *data;
  cusparseIndexType_t type = CUSPARSE_INDEX_32I;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;

  bool isValid() const {
    return (type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I) &&
           unsigned(base) <= CUSPARSE_INDEX_BASE_ONE;
  }
  bool isPlain() const { return type == CUSPARSE_INDEX_32I && base == CUSPARSE_INDEX_BASE_ZERO; }
  int operator[](size_t i) const {
    return int(type == CUSPARSE_INDEX_32I ? static_cast<const int32_t *>(data)[i]
                                          : static_cast<const int64_t *>(data)[i]) -
           base;
  }
  Indices from(int64_t count) const {
    return {static_cast<const char *>(data) + count * (type == CUSPARSE_INDEX_32I ? 4 : 8), type,
            base};
  }
  Footprint footprint(long count) const {
    return {data, type == CUSPARSE_INDEX_32I ? 4U : 8U, count};
  }
  void set(size_t i, int value) const {
    if (type == CUSPARSE_INDEX_32I)
      static_cast<int32_t *>(const_cast<void *>(data))[i] = value + base;
    else
      static_cast<int64_t *>(const_cast<void *>(data))[i] = value + base;
  }
};

inline cusparseStatus_t validIf(bool valid) {
  return valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

inline bool isValid(cusparseOperation_t op) {
  return unsigned(op) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
}

/// Whether the libraries' arithmetic in `compute` can stand for values of each of `stored`.
inline cusparseStatus_t checkTypes(cudaDataType compute,
                                   std::initializer_list<cudaDataType> stored) {
  const auto fits = [&](cudaDataType type) {
    const bool integer = type == CUDA_R_8I && (compute == CUDA_R_32I || compute == CUDA_R_32F);
    const bool small = (type == CUDA_R_16F || type == CUDA_R_16BF) && compute == CUDA_R_32F;
    const bool widened = type == CUDA_R_32F && (compute == CUDA_R_64F || compute == CUDA_C_32F);
    return type == compute || integer || small || widened ||
           (type == CUDA_R_64F && compute == CUDA_C_64F);
  };
  return elementBytes(compute) && std::ranges::all_of(stored, fits) ? CUSPARSE_STATUS_SUCCESS
                                                                    : CUSPARSE_STATUS_NOT_SUPPORTED;
}

/// Answers a question about the size of a buffer, unless `checked` is an error. The size is not
/// zero, because a null buffer tells some routines to answer and not to work.
template <class Size> cusparseStatus_t answerSize(cusparseStatus_t checked, Size *bytes) {
  constexpr Size kTokenBytes = 16;
  if (checked == CUSPARSE_STATUS_SUCCESS && bytes)
    *bytes = kTokenBytes;
  return checked ? checked : validIf(bytes);
}

/// Queues `work`, unless `checked` is an error. `describe` is as for submit().
template <class Describe, class Work>
cusparseStatus_t queue(cusparseHandle_t handle, cusparseStatus_t checked, Describe describe,
                       Work work) {
  if (checked || !handle)
    return checked ? checked : CUSPARSE_STATUS_INVALID_VALUE;
  return submit(handle->stream, std::move(describe), std::move(work))
             ? CUSPARSE_STATUS_SUCCESS
             : CUSPARSE_STATUS_EXECUTION_FAILED;
}

/// Runs `work` in stream order before returning.
template <class Describe, class Work>
cusparseStatus_t runNow(cusparseHandle_t handle, const Describe &describe, const Work &work) {
  return finish(handle->stream, describe, work) ? CUSPARSE_STATUS_SUCCESS
                                                : CUSPARSE_STATUS_EXECUTION_FAILED;
}

/// Runs `work`, whose result lies where the pointer mode says, if it is wanted.
template <class Describe, class Work>
cusparseStatus_t produce(cusparseHandle_t handle, const void *result, size_t resultBytes,
                         const Describe &describe, const Work &work) {
  const bool onDevice = handle->scalarsOnDevice();
  const auto withResult = [=](Accesses &accesses) {
    describe(accesses);
    if (result)
      accesses.answer("the result", result, resultBytes, onDevice);
  };
  return onDevice ? queue(handle, {}, withResult, work) : runNow(handle, withResult, work);
}

template <class Object>
cusparseStatus_t create(Object **object, std::remove_const_t<Object> value = {}) {
  if (object)
    *object = new Object(std::move(value));
  return validIf(object);
}

template <class Object> cusparseStatus_t destroy(Object *object) {
  delete object;
  return CUSPARSE_STATUS_SUCCESS;
}

} // namespace cu2cpp::sparse

struct cusparseSpMatDescr {
  cusparseFormat_t format;
  int rows, columns, nnz;
  /// CSR: row offsets and columns. CSC: column offsets and rows. COO: rows and columns.
  cu2cpp::sparse::Indices outer, inner;
  const void *values;
  cudaDataType type;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batches = 1;
  int64_t outerStride = 0, entryStride = 0;

  cusparseSpMatDescr batch(int index) const {
    const int64_t skipped = batches > 1 ? index : 0;
    return {format,
            rows,
            columns,
            nnz,
            outer.from(skipped * outerStride),
            inner.from(skipped * entryStride),
            cu2cpp::Elements(values, type).from(skipped * entryStride).data,
            type};
  }

  cu2cpp::Footprint outerFootprint() const {
    const long count = format == CUSPARSE_FORMAT_COO   ? nnz
                       : format == CUSPARSE_FORMAT_CSR ? rows + 1L
                                                       : columns + 1L;
    return outer.footprint(count).batched(batches, outerStride);
  }
  cu2cpp::Footprint valueFootprint() const {
    return cu2cpp::footprintOf({values, type}, nnz).batched(batches, entryStride);
  }
  /// A matrix with no entries may have no arrays.
  void declarePattern(cu2cpp::Accesses &accesses, cu2cpp::Use use) const {
    if (nnz == 0)
      return;
    accesses.add("the offsets or rows of a sparse matrix", use, outerFootprint());
    accesses.add("the indices of a sparse matrix", use,
                 inner.footprint(nnz).batched(batches, entryStride));
  }
  void declare(cu2cpp::Accesses &accesses, cu2cpp::Use use) const {
    declarePattern(accesses, use);
    accesses.add("the values of a sparse matrix", use, valueFootprint());
  }

  int rowsAfter(cusparseOperation_t op) const { return op ? columns : rows; }
  int columnsAfter(cusparseOperation_t op) const { return op ? rows : columns; }

  /// Calls `visit(position, row, column)` for each entry, in the order of storage.
  template <class Visit> void forEntries(const Visit &visit) const {
    if (format == CUSPARSE_FORMAT_COO)
      for (int k = 0; k < nnz; ++k)
        visit(k, outer[k], inner[k]);
    const bool byRows = format == CUSPARSE_FORMAT_CSR;
    const int lines = format == CUSPARSE_FORMAT_COO || nnz == 0 ? 0 : byRows ? rows : columns;
    for (int line = 0; line < lines; ++line)
      for (int k = outer[line], end = outer[line + 1]; k < end; ++k)
        visit(k, byRows ? line : inner[k], byRows ? inner[k] : line);
  }
};

struct cusparseSpVecDescr {
  int size, nnz;
  cu2cpp::sparse::Indices indices;
  cu2cpp::Elements values;
};

/// A row-major matrix is kept as the transpose of a column-major one.
struct cusparseDnMatDescr : cu2cpp::Matrix {
  int batches = 1;
  int64_t batchStride = 0;

  cusparseDnMatDescr batch(int index) const {
    return {{column(0).from(batches > 1 ? index * batchStride : 0).data, type, rows, columns,
             leading, op}};
  }
  cu2cpp::Footprint footprint() const { return Matrix::footprint().batched(batches, batchStride); }
  bool isTransposed() const { return op != CUBLAS_OP_N; }
  /// The same elements seen through `next`, with no conjugation.
  cusparseDnMatDescr after(cusparseOperation_t next) const {
    return {{data, type, rows, columns, leading,
             isTransposed() == bool(next) ? CUBLAS_OP_N : CUBLAS_OP_T}};
  }
  cu2cpp::Elements at(int row, int index) const {
    return isTransposed() ? column(row).from(index) : column(index).from(row);
  }
};

/// A matrix of one column.
struct cusparseDnVecDescr : cusparseDnMatDescr {};
