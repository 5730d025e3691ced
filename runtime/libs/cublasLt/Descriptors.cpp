// cuBLASLt's handles and descriptors, and their attributes.
#include "Descriptors.h"
#include "blas/Cblas.h"

#include <algorithm>
#include <span>

struct cublasLtContext {};

struct cublasLtMatmulPreferenceOpaque_t {
  uint64_t workspaceBytes = 0;
  std::array<uint32_t, 4> alignments = {256, 256, 256, 256};
};

namespace {

/// The bytes of an attribute; none if there is no such attribute.
using Field = std::span<std::byte>;

template <class T> Field field(T &member) { return std::as_writable_bytes(std::span(&member, 1)); }

Field find(cublasLtMatrixLayoutOpaque_t &layout, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATRIX_LAYOUT_TYPE:
    return field(layout.type);
  case CUBLASLT_MATRIX_LAYOUT_ORDER:
    return field(layout.order);
  case CUBLASLT_MATRIX_LAYOUT_ROWS:
    return field(layout.rows);
  case CUBLASLT_MATRIX_LAYOUT_COLS:
    return field(layout.columns);
  case CUBLASLT_MATRIX_LAYOUT_LD:
    return field(layout.leading);
  case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
    return field(layout.batches);
  case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
    return field(layout.batchStride);
  }
  return {};
}

Field find(cublasLtMatmulDescOpaque_t &operation, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
    return field(operation.computeType);
  case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
    return field(operation.scaleType);
  case CUBLASLT_MATMUL_DESC_POINTER_MODE:
    return field(operation.pointerMode);
  case CUBLASLT_MATMUL_DESC_TRANSA:
    return field(operation.aOp);
  case CUBLASLT_MATMUL_DESC_TRANSB:
    return field(operation.bOp);
  case CUBLASLT_MATMUL_DESC_EPILOGUE:
    return field(operation.epilogue);
  case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
    return field(operation.bias);
  case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE:
    return field(operation.biasBatchStride);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER:
    return field(operation.auxiliary);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD:
    return field(operation.auxiliaryLeading);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE:
    return field(operation.auxiliaryBatchStride);
  case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET:
    return field(operation.multiprocessors);
  case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER:
    return field(operation.aScale);
  case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER:
    return field(operation.bScale);
  case CUBLASLT_MATMUL_DESC_C_SCALE_POINTER:
    return field(operation.cScale);
  case CUBLASLT_MATMUL_DESC_D_SCALE_POINTER:
    return field(operation.dScale);
  case CUBLASLT_MATMUL_DESC_AMAX_D_POINTER:
    return field(operation.largestOutput);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE:
    return field(operation.auxiliaryType);
  case CUBLASLT_MATMUL_DESC_FAST_ACCUM:
    return field(operation.fastAccumulation);
  case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
    return field(operation.biasType);
  }
  return {};
}

Field find(cublasLtMatmulPreferenceOpaque_t &preference,
           cublasLtMatmulPreferenceAttributes_t attribute) {
  if (attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
    return field(preference.workspaceBytes);
  const unsigned matrix = attribute - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
  return matrix < preference.alignments.size() ? field(preference.alignments[matrix]) : Field();
}

template <class Object, class Attribute>
cublasStatus_t set(Object *object, Attribute attribute, const void *value, size_t bytes) {
  const Field target = object ? find(*object, attribute) : Field();
  if (target.empty() || !value || bytes != target.size())
    return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(target.data(), value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

/// With `bytes` zero, only tells the attribute's size.
template <class Object, class Attribute>
cublasStatus_t get(Object *object, Attribute attribute, void *value, size_t bytes,
                   size_t *written) {
  const Field source = object ? find(*object, attribute) : Field();
  if (source.empty() || (bytes == 0 ? !written : !value || bytes != source.size()))
    return CUBLAS_STATUS_INVALID_VALUE;
  std::copy_n(source.data(), bytes, static_cast<std::byte *>(value));
  if (written)
    *written = source.size();
  return CUBLAS_STATUS_SUCCESS;
}

template <class Object> cublasStatus_t create(Object **object, const Object &value) {
  if (!object)
    return CUBLAS_STATUS_INVALID_VALUE;
  *object = new Object(value);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Object> cublasStatus_t destroy(Object *object) {
  delete object;
  return CUBLAS_STATUS_SUCCESS;
}

} // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
  cu2cpp::blas::limitThreads();
  return create(handle, {});
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return handle ? destroy(handle) : CUBLAS_STATUS_NOT_INITIALIZED;
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
const char *cublasLtGetStatusName(cublasStatus_t status) {
  return cu2cpp::blas::statusName(status);
}
const char *cublasLtGetStatusString(cublasStatus_t status) {
  return cu2cpp::blas::statusText(status);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
  return create(layout, {type, rows, columns, leading});
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy(layout);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void *value, size_t bytes) {
  return set(layout, attribute, value, bytes);
}

cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                void *value, size_t bytes, size_t *written) {
  return get(layout, attribute, value, bytes, written);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *operation,
                                        cublasComputeType_t computeType, cudaDataType scaleType) {
  return create(operation, {computeType, scaleType});
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) {
  return destroy(operation);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t operation,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
  return set(operation, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t operation,
                                              cublasLtMatmulDescAttributes_t attribute, void *value,
                                              size_t bytes, size_t *written) {
  return get(operation, attribute, value, bytes, written);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
  return create(preference, {});
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy(preference);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void *value, size_t bytes) {
  return set(preference, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulPreferenceGetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    void *value, size_t bytes, size_t *written) {
  return get(preference, attribute, value, bytes, written);
}
