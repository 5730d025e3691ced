// cuBLAS's handles and their settings, and its copies of vectors and matrices.
#include "Call.h"

#include <optional>

using namespace cu2cpp::blas;

namespace {

template <class T>
cublasStatus_t set(cublasHandle_t handle, T cublasContext::*setting, T value, bool valid) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!valid)
    return CUBLAS_STATUS_INVALID_VALUE;
  handle->*setting = value;
  return CUBLAS_STATUS_SUCCESS;
}

template <class T> cublasStatus_t get(cublasHandle_t handle, T cublasContext::*setting, T *value) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!value)
    return CUBLAS_STATUS_INVALID_VALUE;
  *value = handle->*setting;
  return CUBLAS_STATUS_SUCCESS;
}

/// A vector is a matrix of one row. With no stream, the copy is synchronous.
cublasStatus_t copy(int rows, int columns, int elementBytes, const void *a, int lda, void *b,
                    int ldb, std::optional<cudaStream_t> stream = std::nullopt) {
  if (rows < 0 || columns < 0 || elementBytes <= 0 || lda <= 0 || ldb <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t unit = elementBytes, width = unit * rows;
  cudaError_t error = cudaSuccess;
  if (lda == rows && ldb == rows)
    error = stream ? cudaMemcpyAsync(b, a, width * columns, cudaMemcpyDefault, *stream)
                   : cudaMemcpy(b, a, width * columns, cudaMemcpyDefault);
  else
    error = stream ? cudaMemcpy2DAsync(b, unit * ldb, a, unit * lda, width, columns,
                                       cudaMemcpyDefault, *stream)
                   : cudaMemcpy2D(b, unit * ldb, a, unit * lda, width, columns, cudaMemcpyDefault);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

} // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
  if (!handle)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!cu2cpp::hasDevice())
    return CUBLAS_STATUS_NOT_INITIALIZED;
  limitThreads();
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  cudaDeviceSynchronize(); // Documented, and programs rely on it.
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value) {
  if (!value || unsigned(property) > PATCH_LEVEL)
    return CUBLAS_STATUS_INVALID_VALUE;
  *value = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[property];
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int *version) {
  if (!version)
    return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status) { return statusName(status); }
const char *cublasGetStatusString(cublasStatus_t status) { return statusText(status); }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream, true);
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream) {
  return get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointerMode, mode,
             unsigned(mode) <= CUBLAS_POINTER_MODE_DEVICE);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return get(handle, &cublasContext::pointerMode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  const unsigned withoutFlag = mode & ~unsigned(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  return set(handle, &cublasContext::mathMode, mode, withoutFlag <= CUBLAS_TF32_TENSOR_OP_MATH);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return get(handle, &cublasContext::mathMode, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(handle, &cublasContext::atomicsMode, mode, unsigned(mode) <= CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
  return get(handle, &cublasContext::atomicsMode, mode);
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t) {
  constexpr uintptr_t kAlignment = 256;
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return reinterpret_cast<uintptr_t>(workspace) % kAlignment ? CUBLAS_STATUS_INVALID_VALUE
                                                             : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetVector(int n, int elementBytes, const void *x, int incx, void *y,
                               int incy) {
  return copy(1, n, elementBytes, x, incx, y, incy);
}

cublasStatus_t cublasGetVector(int n, int elementBytes, const void *x, int incx, void *y,
                               int incy) {
  return copy(1, n, elementBytes, x, incx, y, incy);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void *a, int lda,
                               void *b, int ldb) {
  return copy(rows, columns, elementBytes, a, lda, b, ldb);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void *a, int lda,
                               void *b, int ldb) {
  return copy(rows, columns, elementBytes, a, lda, b, ldb);
}

cublasStatus_t cublasSetVectorAsync(int n, int elementBytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream) {
  return copy(1, n, elementBytes, x, incx, y, incy, stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int elementBytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream) {
  return copy(1, n, elementBytes, x, incx, y, incy, stream);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int elementBytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream) {
  return copy(rows, columns, elementBytes, a, lda, b, ldb, stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int elementBytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream) {
  return copy(rows, columns, elementBytes, a, lda, b, ldb, stream);
}
