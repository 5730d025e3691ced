// Creates, changes and destroys cuSPARSE's handles and descriptors.
#include "Objects.h"

#include <climits>

using namespace cu2cpp;
using namespace cu2cpp::sparse;

namespace {

cusparseStatus_t checkSizes(std::initializer_list<int64_t> sizes, bool otherwiseValid) {
  if (std::min(sizes) < 0 || !otherwiseValid)
    return CUSPARSE_STATUS_INVALID_VALUE;
  if (std::max(sizes) < INT_MAX)
    return CUSPARSE_STATUS_SUCCESS;
  reportUnsupported("a cuSPARSE size of 2^31 - 1 or more");
  return CUSPARSE_STATUS_NOT_SUPPORTED;
}

template <class Descriptor>
cusparseStatus_t createSparse(Descriptor *matrix, cusparseFormat_t format,
                              CU2CPP_COMPRESSED(const void)) {
  const Indices outer = {offsets, offsetType, base}, inner = {indices, indexType, base};
  const bool valid = outer.isValid() && inner.isValid() && elementBytes(type);
  if (const cusparseStatus_t status = checkSizes({rows, columns, nnz}, valid))
    return status;
  if (nnz > rows * columns)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return create(matrix, {format, int(rows), int(columns), int(nnz), outer, inner, values, type});
}

cusparseStatus_t setPointers(cusparseSpMatDescr_t matrix, cusparseFormat_t format, void *outer,
                             void *inner, void *values) {
  if (!matrix || matrix->format != format)
    return CUSPARSE_STATUS_INVALID_VALUE;
  matrix->outer.data = outer, matrix->inner.data = inner, matrix->values = values;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t setBatch(cusparseSpMatDescr_t matrix, cusparseFormat_t format, int batches,
                          int64_t outerStride, int64_t entryStride) {
  if (!matrix || matrix->format != format || batches <= 0 || outerStride < 0 || entryStride < 0)
    return CUSPARSE_STATUS_INVALID_VALUE;
  matrix->batches = batches, matrix->outerStride = outerStride, matrix->entryStride = entryStride;
  return CUSPARSE_STATUS_SUCCESS;
}

template <class Descriptor>
cusparseStatus_t createDense(Descriptor **matrix, int64_t rows, int64_t columns, int64_t leading,
                             const void *values, cudaDataType type, cusparseOrder_t order) {
  const bool byRows = order == CUSPARSE_ORDER_ROW;
  const bool valid = (byRows || order == CUSPARSE_ORDER_COL) &&
                     leading >= (byRows ? columns : rows) && elementBytes(type);
  if (const cusparseStatus_t status = checkSizes({rows, columns, leading}, valid))
    return status;
  std::remove_const_t<Descriptor> made{};
  static_cast<Matrix &>(made) = Matrix::operand(values, type, int(rows), int(columns), int(leading),
                                                byRows ? CUBLAS_OP_T : CUBLAS_OP_N);
  return create(matrix, made);
}

template <class Object, class Owner, class Member, class Given>
cusparseStatus_t set(Object *object, Member Owner::*member, Given value, bool valid = true) {
  if (object && valid)
    object->*member = value;
  return validIf(object && valid);
}

template <class Object, class Owner, class Member>
cusparseStatus_t get(Object *object, Member Owner::*member, Member *value) {
  if (object && value)
    *value = object->*member;
  return validIf(object && value);
}

struct Status {
  const char *name, *text;
};

Status describe(cusparseStatus_t status) {
  static constexpr std::array<Status, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES + 1> kStatuses = {
      {{"CUSPARSE_STATUS_SUCCESS", "success"},
       {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
       {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
       {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
       {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
       {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
       {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
       {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
       {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
       {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
       {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
       {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"}}};
  return size_t(status) < kStatuses.size()
             ? kStatuses[status]
             : Status{"unrecognized error code", "unrecognized error code"};
}

} // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
  return hasDevice() ? create(handle) : CUSPARSE_STATUS_NOT_INITIALIZED;
}
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return handle ? destroy(handle) : CUSPARSE_STATUS_INVALID_VALUE;
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version) {
  if (handle && version)
    *version = CUSPARSE_VERSION;
  return validIf(handle && version);
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return set(handle, &cusparseContext::stream, stream);
}
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream) {
  return get(handle, &cusparseContext::stream, stream);
}
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return set(handle, &cusparseContext::pointerMode, mode,
             unsigned(mode) <= CUSPARSE_POINTER_MODE_DEVICE);
}
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode) {
  return get(handle, &cusparseContext::pointerMode, mode);
}
const char *cusparseGetErrorName(cusparseStatus_t status) { return describe(status).name; }
const char *cusparseGetErrorString(cusparseStatus_t status) { return describe(status).text; }

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description) {
  return create(description);
}
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description) {
  return destroy(description);
}
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t type) {
  return set(description, &cusparseMatDescr::type, type,
             unsigned(type) <= CUSPARSE_MATRIX_TYPE_TRIANGULAR);
}
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t base) {
  return set(description, &cusparseMatDescr::base, base, unsigned(base) <= CUSPARSE_INDEX_BASE_ONE);
}
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t description, cusparseFillMode_t fill) {
  return set(description, &cusparseMatDescr::fill, fill,
             unsigned(fill) <= CUSPARSE_FILL_MODE_UPPER);
}
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t description,
                                        cusparseDiagType_t diagonal) {
  return set(description, &cusparseMatDescr::diagonal, diagonal,
             unsigned(diagonal) <= CUSPARSE_DIAG_TYPE_UNIT);
}
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t description) {
  return description->type;
}
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t description) {
  return description->base;
}
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t description) {
  return description->fill;
}
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t description) {
  return description->diagonal;
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, CU2CPP_COMPRESSED(void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, nnz, offsets, indices, values,
                      offsetType, indexType, base, type);
}
cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *matrix, CU2CPP_COMPRESSED(void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, nnz, offsets, indices, values,
                      offsetType, indexType, base, type);
}
cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *matrix, CU2CPP_COO(void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, nnz, rowIndices, columnIndices,
                      values, indexType, indexType, base, type);
}
cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t *matrix,
                                        CU2CPP_COMPRESSED(const void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, nnz, offsets, indices, values,
                      offsetType, indexType, base, type);
}
cusparseStatus_t cusparseCreateConstCsc(cusparseConstSpMatDescr_t *matrix,
                                        CU2CPP_COMPRESSED(const void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, nnz, offsets, indices, values,
                      offsetType, indexType, base, type);
}
cusparseStatus_t cusparseCreateConstCoo(cusparseConstSpMatDescr_t *matrix, CU2CPP_COO(const void)) {
  return createSparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, nnz, rowIndices, columnIndices,
                      values, indexType, indexType, base, type);
}
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) { return destroy(matrix); }

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values) {
  return setPointers(matrix, CUSPARSE_FORMAT_CSR, offsets, indices, values);
}
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values) {
  return setPointers(matrix, CUSPARSE_FORMAT_CSC, offsets, indices, values);
}
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void *rowIndices,
                                        void *columnIndices, void *values) {
  return setPointers(matrix, CUSPARSE_FORMAT_COO, rowIndices, columnIndices, values);
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nnz) {
  if (!matrix || !rows || !columns || !nnz)
    return CUSPARSE_STATUS_INVALID_VALUE;
  *rows = matrix->rows, *columns = matrix->columns, *nnz = matrix->nnz;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetValues(cusparseSpMatDescr_t matrix, void **values) {
  return get(matrix, &cusparseSpMatDescr::values, const_cast<const void **>(values));
}
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void *values) {
  return set(matrix, &cusparseSpMatDescr::values, values);
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *value,
                                           size_t bytes) {
  if (!value || bytes != sizeof(unsigned) || unsigned(attribute) > CUSPARSE_SPMAT_DIAG_TYPE)
    return CUSPARSE_STATUS_INVALID_VALUE;
  const unsigned choice = *static_cast<const unsigned *>(value);
  return attribute == CUSPARSE_SPMAT_FILL_MODE
             ? set(matrix, &cusparseSpMatDescr::fill, cusparseFillMode_t(choice & 1), choice <= 1)
             : set(matrix, &cusparseSpMatDescr::diagonal, cusparseDiagType_t(choice & 1),
                   choice <= 1);
}

cusparseStatus_t cusparseCreateSpVec(cusparseSpVecDescr_t *vector, int64_t size, int64_t nnz,
                                     void *indices, void *values, cusparseIndexType_t indexType,
                                     cusparseIndexBase_t base, cudaDataType type) {
  const Indices positions = {indices, indexType, base};
  if (const cusparseStatus_t status =
          checkSizes({size, nnz}, positions.isValid() && nnz <= size && elementBytes(type)))
    return status;
  return create(vector, {int(size), int(nnz), positions, {values, type}});
}
cusparseStatus_t cusparseCreateConstSpVec(cusparseConstSpVecDescr_t *vector, int64_t size,
                                          int64_t nnz, const void *indices, const void *values,
                                          cusparseIndexType_t indexType, cusparseIndexBase_t base,
                                          cudaDataType type) {
  return cusparseCreateSpVec(const_cast<cusparseSpVecDescr_t *>(vector), size, nnz,
                             const_cast<void *>(indices), const_cast<void *>(values), indexType,
                             base, type);
}
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t vector, void *values) {
  return set(vector ? &vector->values : nullptr, &Elements::data, values);
}
cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector) { return destroy(vector); }

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t size, void *values,
                                     cudaDataType type) {
  return createDense(vector, size, 1, size, values, type, CUSPARSE_ORDER_COL);
}
cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t *vector, int64_t size,
                                          const void *values, cudaDataType type) {
  return createDense(vector, size, 1, size, values, type, CUSPARSE_ORDER_COL);
}
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) { return destroy(vector); }
cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t vector, void **values) {
  return cusparseDnMatGetValues(vector, values);
}
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values) {
  return cusparseDnMatSetValues(vector, values);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void *values, cudaDataType type,
                                     cusparseOrder_t order) {
  return createDense(matrix, rows, columns, leading, values, type, order);
}
cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t *matrix, int64_t rows,
                                          int64_t columns, int64_t leading, const void *values,
                                          cudaDataType type, cusparseOrder_t order) {
  return createDense(matrix, rows, columns, leading, values, type, order);
}
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) { return destroy(matrix); }
cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t matrix, void **values) {
  return get(matrix, &Matrix::data, const_cast<const void **>(values));
}
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void *values) {
  return set(matrix, &Matrix::data, values);
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int batches,
                                            int64_t offsetStride, int64_t entryStride) {
  return setBatch(matrix, CUSPARSE_FORMAT_CSR, batches, offsetStride, entryStride);
}
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int batches,
                                            int64_t stride) {
  return setBatch(matrix, CUSPARSE_FORMAT_COO, batches, stride, stride);
}
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int batches,
                                              int64_t stride) {
  if (!matrix || batches <= 0 || stride < 0)
    return CUSPARSE_STATUS_INVALID_VALUE;
  matrix->batches = batches, matrix->batchStride = stride;
  return CUSPARSE_STATUS_SUCCESS;
}
