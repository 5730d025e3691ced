// Reads back what the descriptors of the generic API hold.
#include "Objects.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

namespace {

/// Each pair of arguments is a place and its value. A null place is passed over.
void give() {}
template <class Place, class Value, class... Rest>
void give(Place *place, Value value, Rest... rest) {
  if constexpr (std::is_pointer_v<Place>) {
    if (place)
      *place = const_cast<void *>(static_cast<const void *>(value));
  } else if (place) {
    *place = value;
  }
  give(rest...);
}

template <class Void>
cusparseStatus_t getSparse(cusparseConstSpMatDescr_t matrix, cusparseFormat_t format,
                           CU2CPP_COMPRESSED_OUT(Void)) {
  if (!matrix || matrix->format != format)
    return CUSPARSE_STATUS_INVALID_VALUE;
  give(rows, matrix->rows, columns, matrix->columns, nnz, matrix->nnz, offsets, matrix->outer.data,
       indices, matrix->inner.data, values, matrix->values, offsetType, matrix->outer.type,
       indexType, matrix->inner.type, base, matrix->inner.base, type, matrix->type);
  return CUSPARSE_STATUS_SUCCESS;
}

} // namespace

#define DEFINE_QUERIES(Const, Void)                                                                \
  cusparseStatus_t cusparse##Const##CsrGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COMPRESSED_OUT(Void)) {                          \
    return getSparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, nnz, offsets, indices, values,    \
                     offsetType, indexType, base, type);                                           \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##CscGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COMPRESSED_OUT(Void)) {                          \
    return getSparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, nnz, offsets, indices, values,    \
                     offsetType, indexType, base, type);                                           \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COO_OUT(Void)) {                                 \
    return getSparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, nnz, rowIndices, columnIndices,   \
                     values, nullptr, indexType, base, type);                                      \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector,                 \
                                             CU2CPP_SPARSE_VECTOR_OUT(Void)) {                     \
    if (vector)                                                                                    \
      give(size, vector->size, nnz, vector->nnz, indices, vector->indices.data, values,            \
           vector->values.data, indexType, vector->indices.type, base, vector->indices.base, type, \
           vector->values.type);                                                                   \
    return validIf(vector);                                                                        \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t *size,  \
                                             Void **values, cudaDataType *type) {                  \
    return cusparse##Const##DnMatGet(vector, size, nullptr, nullptr, values, type, nullptr);       \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix,                 \
                                             CU2CPP_DENSE_OUT(Void)) {                             \
    if (matrix)                                                                                    \
      give(rows, matrix->rowsAfterOp(), columns, matrix->columnsAfterOp(), leading,                \
           matrix->leading, values, matrix->data, type, matrix->type, order,                       \
           matrix->isTransposed() ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);                      \
    return validIf(matrix);                                                                        \
  }

DEFINE_QUERIES(, void)
DEFINE_QUERIES(Const, const void)

cusparseStatus_t cusparseSpVecGetValues(cusparseSpVecDescr_t vector, void **values) {
  return cusparseSpVecGet(vector, nullptr, nullptr, nullptr, values, nullptr, nullptr, nullptr);
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix,
                                        cusparseFormat_t *format) {
  if (matrix)
    give(format, matrix->format);
  return validIf(matrix && format);
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t *base) {
  if (matrix)
    give(base, matrix->inner.base);
  return validIf(matrix && base);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int *batches) {
  if (matrix)
    give(batches, matrix->batches);
  return validIf(matrix && batches);
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int *batches,
                                              int64_t *stride) {
  if (matrix)
    give(batches, matrix->batches, stride, matrix->batchStride);
  return validIf(matrix && batches && stride);
}
