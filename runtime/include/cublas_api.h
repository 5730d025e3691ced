// cuBLAS: handles, copies and the routines that take element types as arguments.
#ifndef CUBLAS_API_H_ // Programs test this name to learn that cuBLAS is in use.
#define CUBLAS_API_H_

#include "cu2cpp/blas/routines.h"

#if defined(__cplusplus) && __cplusplus >= 201402L
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#elif defined(__cplusplus)
struct __half;
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

CU2CPP_BEGIN_C_API

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasCreate(cublasHandle_t *handle) __asm__("cublasCreate_v2");
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle) __asm__("cublasDestroy_v2");
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
CU2CPP_V2(GetVersion, int *version)
CU2CPP_V2(SetStream, cudaStream_t stream)
CU2CPP_V2(GetStream, cudaStream_t *stream)
CU2CPP_V2(SetPointerMode, cublasPointerMode_t mode)
CU2CPP_V2(GetPointerMode, cublasPointerMode_t *mode)

// These allow a GPU to be faster or less exact. They are kept, and change no result.
CU2CPP_V2(SetWorkspace, void *workspace, size_t bytes)
CU2CPP_V1(SetMathMode, cublasMath_t mode)
CU2CPP_V1(GetMathMode, cublasMath_t *mode)
CU2CPP_V1(SetAtomicsMode, cublasAtomicsMode_t mode)
CU2CPP_V1(GetAtomicsMode, cublasAtomicsMode_t *mode)

// Set copies from the host to the device, and Get the other way.
cublasStatus_t cublasSetVector(int n, int elementBytes, const void *x, int incx, void *y, int incy);
cublasStatus_t cublasGetVector(int n, int elementBytes, const void *x, int incx, void *y, int incy);
cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void *a, int lda,
                               void *b, int ldb);
cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void *a, int lda,
                               void *b, int ldb);
cublasStatus_t cublasSetVectorAsync(int n, int elementBytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int elementBytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int elementBytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int elementBytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream);

CU2CPP_V1(DotEx, int n, const void *x, cudaDataType xType, int incx, const void *y,
          cudaDataType yType, int incy, void *result, cudaDataType resultType,
          cudaDataType executionType)
CU2CPP_V1(DotcEx, int n, const void *x, cudaDataType xType, int incx, const void *y,
          cudaDataType yType, int incy, void *result, cudaDataType resultType,
          cudaDataType executionType)
CU2CPP_V1(Nrm2Ex, int n, const void *x, cudaDataType xType, int incx, void *result,
          cudaDataType resultType, cudaDataType executionType)
CU2CPP_V1(AxpyEx, int n, const void *alpha, cudaDataType alphaType, const void *x,
          cudaDataType xType, int incx, void *y, cudaDataType yType, int incy,
          cudaDataType executionType)
CU2CPP_V1(ScalEx, int n, const void *alpha, cudaDataType alphaType, void *x, cudaDataType xType,
          int incx, cudaDataType executionType)

CU2CPP_V1(SgemmEx, CU2CPP_PRODUCT, const float *alpha, const void *a, cudaDataType aType, int lda,
          const void *b, cudaDataType bType, int ldb, const float *beta, void *c,
          cudaDataType cType, int ldc)
CU2CPP_V1(GemmEx, CU2CPP_PRODUCT, const void *alpha, const void *a, cudaDataType aType, int lda,
          const void *b, cudaDataType bType, int ldb, const void *beta, void *c, cudaDataType cType,
          int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algorithm)
CU2CPP_V1(GemmBatchedEx, CU2CPP_PRODUCT, const void *alpha, const void *const a[],
          cudaDataType aType, int lda, const void *const b[], cudaDataType bType, int ldb,
          const void *beta, void *const c[], cudaDataType cType, int ldc, int batches,
          cublasComputeType_t computeType, cublasGemmAlgo_t algorithm)
CU2CPP_V1(GemmStridedBatchedEx, CU2CPP_PRODUCT, const void *alpha, const void *a,
          cudaDataType aType, int lda, long long strideA, const void *b, cudaDataType bType,
          int ldb, long long strideB, const void *beta, void *c, cudaDataType cType, int ldc,
          long long strideC, int batches, cublasComputeType_t computeType,
          cublasGemmAlgo_t algorithm)

#ifdef __cplusplus
CU2CPP_V1(Hgemm, CU2CPP_PRODUCT, const __half *alpha, const __half *a, int lda, const __half *b,
          int ldb, const __half *beta, __half *c, int ldc)
CU2CPP_GEMM_BATCHES(H, __half)
#endif

CU2CPP_END_C_API

#ifdef __cplusplus
namespace cu2cpp {
namespace blas {
/// The compute type that an element type stood for before CUDA 11; no valid one if there is none.
constexpr cublasComputeType_t computeTypeFor(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                                                    : cublasComputeType_t{};
}
} // namespace blas
} // namespace cu2cpp

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha,
                                   const void *a, cudaDataType aType, int lda, const void *b,
                                   cudaDataType bType, int ldb, const void *beta, void *c,
                                   cudaDataType cType, int ldc, cudaDataType computeType,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c,
                      cType, ldc, cu2cpp::blas::computeTypeFor(computeType), algorithm);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha,
                                          const void *const a[], cudaDataType aType, int lda,
                                          const void *const b[], cudaDataType bType, int ldb,
                                          const void *beta, void *const c[], cudaDataType cType,
                                          int ldc, int batches, cudaDataType computeType,
                                          cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb,
                             beta, c, cType, ldc, batches,
                             cu2cpp::blas::computeTypeFor(computeType), algorithm);
}

inline cublasStatus_t
cublasGemmStridedBatchedEx(cublasHandle_t handle, CU2CPP_PRODUCT, const void *alpha, const void *a,
                           cudaDataType aType, int lda, long long strideA, const void *b,
                           cudaDataType bType, int ldb, long long strideB, const void *beta,
                           void *c, cudaDataType cType, int ldc, long long strideC, int batches,
                           cudaDataType computeType, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, strideA,
                                    b, bType, ldb, strideB, beta, c, cType, ldc, strideC, batches,
                                    cu2cpp::blas::computeTypeFor(computeType), algorithm);
}
#endif
#endif
