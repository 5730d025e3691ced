// Every general matrix product of cuBLAS comes here: plain, batched and of mixed types.
#include "Call.h"
#include "blas/Product.h"

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

/// Matrices of one shape: `stride` elements apart, or, with no stride, listed at `first.data`.
struct Batch {
  Matrix first;
  std::optional<long long> stride;

  Matrix operator[](int index) const {
    Matrix matrix = first;
    matrix.data = stride ? Elements(first.data, first.type).from(index * *stride).data
                         : static_cast<const void *const *>(first.data)[index];
    return matrix;
  }

  void declare(Accesses &accesses, const char *name, Use use, int count) const {
    if (stride)
      accesses.add(name, use, first.footprint().batched(count, *stride));
    else
      accesses.addListed(name, use, first.footprint(), count);
  }
};

cublasStatus_t gemm(cublasHandle_t handle, const void *alpha, const Batch &a, const Batch &b,
                    const void *beta, const Batch &c, int batches, cublasComputeType_t compute) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!a.first.isValid() || !b.first.isValid() || !c.first.isValid() || batches < 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto scaleType = scaleTypeOf(compute, a.first.type, c.first.type);
  if (!scaleType || a.first.type != b.first.type)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  if (*scaleType == CUDA_R_32I && (a.first.leading % 4 != 0 || b.first.leading % 4 != 0))
    return CUBLAS_STATUS_NOT_SUPPORTED; // A GPU reads such integers in groups of four.
  const double outputs = double(c.first.rows) * c.first.columns;
  if (outputs == 0 || batches == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (!alpha || !beta)
    return CUBLAS_STATUS_INVALID_VALUE;
  const Scalar ofProduct(alpha, *scaleType, handle->scalarsOnDevice());
  const Scalar ofOutput(beta, *scaleType, handle->scalarsOnDevice());
  const bool hasProduct = a.first.columnsAfterOp() > 0 && !ofProduct.isKnownToBe(0);
  if (!hasProduct && ofOutput.isKnownToBe(1))
    return CUBLAS_STATUS_SUCCESS;
  const bool readsOperands = hasProduct && !handle->scalarsOnDevice();
  if (!c.first.data || (readsOperands && (!a.first.data || !b.first.data)))
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto describe = [=](Accesses &accesses) {
    accesses.factor(ofProduct);
    accesses.factor(ofOutput);
    if (hasProduct && accesses.hasProduct()) {
      a.declare(accesses, "A", Use::Read, batches);
      b.declare(accesses, "B", Use::Read, batches);
    }
    c.declare(accesses, "C", accesses.useOfResult(), batches);
  };
  return statusOfWork(submit(handle->stream, describe, [=, type = *scaleType] {
    withArithmetic(type, [&]<class W>(W zero) {
      const W productScale = valueAs<W>(ofProduct.value()),
              outputScale = valueAs<W>(ofOutput.value());
      forBatches(batches, outputs * a.first.columnsAfterOp(), [&](int batch) {
        const Working<W> output(c[batch]);
        if (outputScale != zero)
          output.load(c[batch]);
        if (productScale == zero || !hasProduct) // Then the lists of operands may be null.
          multiply(zero, a.first, b.first, outputScale, output);
        else
          multiply(productScale, a[batch], b[batch], outputScale, output);
        output.store();
      });
    });
  }));
}

} // namespace

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha,
                                          const void *a, cudaDataType aType, int lda,
                                          long long strideA, const void *b, cudaDataType bType,
                                          int ldb, long long strideB, const void *beta, void *c,
                                          cudaDataType cType, int ldc, long long strideC,
                                          int batches, cublasComputeType_t computeType,
                                          cublasGemmAlgo_t) {
  return gemm(handle, alpha, {Matrix::operand(a, aType, m, k, lda, transa), strideA},
              {Matrix::operand(b, bType, k, n, ldb, transb), strideB}, beta,
              {{c, cType, m, n, ldc}, strideC}, batches, computeType);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha,
                                   const void *const a[], cudaDataType aType, int lda,
                                   const void *const b[], cudaDataType bType, int ldb,
                                   const void *beta, void *const c[], cudaDataType cType, int ldc,
                                   int batches, cublasComputeType_t computeType, cublasGemmAlgo_t) {
  const auto list = [](const void *const *matrices) { return static_cast<const void *>(matrices); };
  return gemm(handle, alpha, {Matrix::operand(list(a), aType, m, k, lda, transa), {}},
              {Matrix::operand(list(b), bType, k, n, ldb, transb), {}}, beta,
              {{list(c), cType, m, n, ldc}, {}}, batches, computeType);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha, const void *a,
                            cudaDataType aType, int lda, const void *b, cudaDataType bType, int ldb,
                            const void *beta, void *c, cudaDataType cType, int ldc,
                            cublasComputeType_t computeType, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, 0, b,
                                    bType, ldb, 0, beta, c, cType, ldc, 0, 1, computeType,
                                    algorithm);
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, CU2CPP_PRODUCT, const float *alpha,
                             const void *a, cudaDataType aType, int lda, const void *b,
                             cudaDataType bType, int ldb, const float *beta, void *c,
                             cudaDataType cType, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c,
                      cType, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

#define DEFINE_GEMMS(P, plain, T, type)                                                            \
  cublasStatus_t plain(cublasHandle_t handle, CU2CPP_PRODUCT, const T *alpha, const T *a, int lda, \
                       const T *b, int ldb, const T *beta, T *c, int ldc) {                        \
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, type, lda, b, type, ldb, beta,  \
                        c, type, ldc, type, CUBLAS_GEMM_DEFAULT);                                  \
  }                                                                                                \
  cublasStatus_t cublas##P##gemmBatched(cublasHandle_t handle, CU2CPP_PRODUCT, const T *alpha,     \
                                        const T *const a[], int lda, const T *const b[], int ldb,  \
                                        const T *beta, T *const c[], int ldc, int batches) {       \
    return cublasGemmBatchedEx(                                                                    \
        handle, transa, transb, m, n, k, alpha, reinterpret_cast<const void *const *>(a), type,    \
        lda, reinterpret_cast<const void *const *>(b), type, ldb, beta,                            \
        reinterpret_cast<void *const *>(c), type, ldc, batches, type, CUBLAS_GEMM_DEFAULT);        \
  }                                                                                                \
  cublasStatus_t cublas##P##gemmStridedBatched(                                                    \
      cublasHandle_t handle, CU2CPP_PRODUCT, const T *alpha, const T *a, int lda,                  \
      long long strideA, const T *b, int ldb, long long strideB, const T *beta, T *c, int ldc,     \
      long long strideC, int batches) {                                                            \
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, type, lda,        \
                                      strideA, b, type, ldb, strideB, beta, c, type, ldc, strideC, \
                                      batches, type, CUBLAS_GEMM_DEFAULT);                         \
  }

DEFINE_GEMMS(H, cublasHgemm, __half, CUDA_R_16F)
DEFINE_GEMMS(S, cublasSgemm_v2, float, CUDA_R_32F)
DEFINE_GEMMS(D, cublasDgemm_v2, double, CUDA_R_64F)
DEFINE_GEMMS(C, cublasCgemm_v2, cuComplex, CUDA_C_32F)
DEFINE_GEMMS(Z, cublasZgemm_v2, cuDoubleComplex, CUDA_C_64F)
