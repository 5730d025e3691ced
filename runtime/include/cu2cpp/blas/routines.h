// The cuBLAS routines that exist in several precisions: S, D, C and Z.
#pragma once

#include "../../cuComplex.h"
#include "types.h"

#ifdef CUBLAS_H_ // There NAME is another function.
#define CU2CPP_V2(name, ...) cublasStatus_t cublas##name##_v2(cublasHandle_t handle, __VA_ARGS__);
#else
/// Declares NAME and NAME_v2, which are one function.
#define CU2CPP_V2(name, ...)                                                                       \
  cublasStatus_t cublas##name##_v2(cublasHandle_t handle, __VA_ARGS__);                            \
  cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__) __asm__("cublas" #name "_v2");
#endif
#define CU2CPP_V1(name, ...) cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__);
#define CU2CPP_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag
#define CU2CPP_PRODUCT cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#define CU2CPP_GEMM_BATCHES(P, T)                                                                  \
  CU2CPP_V1(P##gemmBatched, CU2CPP_PRODUCT, const T *alpha, const T *const a[], int lda,           \
            const T *const b[], int ldb, const T *beta, T *const c[], int ldc, int batches)        \
  CU2CPP_V1(P##gemmStridedBatched, CU2CPP_PRODUCT, const T *alpha, const T *a, int lda,            \
            long long strideA, const T *b, int ldb, long long strideB, const T *beta, T *c,        \
            int ldc, long long strideC, int batches)

/// P and p are the precision's letter; RP names a real result; sy is "sy" or "he", and so on.
#define CU2CPP_EVERY_PRECISION(P, p, RP, T, Real, sy, sb, sp)                                      \
  CU2CPP_V2(I##p##amax, int n, const T *x, int incx, int *result)                                  \
  CU2CPP_V2(I##p##amin, int n, const T *x, int incx, int *result)                                  \
  CU2CPP_V2(RP##asum, int n, const T *x, int incx, Real *result)                                   \
  CU2CPP_V2(RP##nrm2, int n, const T *x, int incx, Real *result)                                   \
  CU2CPP_V2(P##axpy, int n, const T *alpha, const T *x, int incx, T *y, int incy)                  \
  CU2CPP_V2(P##copy, int n, const T *x, int incx, T *y, int incy)                                  \
  CU2CPP_V2(P##scal, int n, const T *alpha, T *x, int incx)                                        \
  CU2CPP_V2(P##swap, int n, T *x, int incx, T *y, int incy)                                        \
  CU2CPP_V2(P##gemv, cublasOperation_t trans, int m, int n, const T *alpha, const T *a, int lda,   \
            const T *x, int incx, const T *beta, T *y, int incy)                                   \
  CU2CPP_V2(P##gbmv, cublasOperation_t trans, int m, int n, int kl, int ku, const T *alpha,        \
            const T *a, int lda, const T *x, int incx, const T *beta, T *y, int incy)              \
  CU2CPP_V2(P##sy##mv, cublasFillMode_t uplo, int n, const T *alpha, const T *a, int lda,          \
            const T *x, int incx, const T *beta, T *y, int incy)                                   \
  CU2CPP_V2(P##sb##mv, cublasFillMode_t uplo, int n, int k, const T *alpha, const T *a, int lda,   \
            const T *x, int incx, const T *beta, T *y, int incy)                                   \
  CU2CPP_V2(P##sp##mv, cublasFillMode_t uplo, int n, const T *alpha, const T *a, const T *x,       \
            int incx, const T *beta, T *y, int incy)                                               \
  CU2CPP_V2(P##sy##r, cublasFillMode_t uplo, int n, const Real *alpha, const T *x, int incx, T *a, \
            int lda)                                                                               \
  CU2CPP_V2(P##sp##r, cublasFillMode_t uplo, int n, const Real *alpha, const T *x, int incx, T *a) \
  CU2CPP_V2(P##sy##r2, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,         \
            const T *y, int incy, T *a, int lda)                                                   \
  CU2CPP_V2(P##sp##r2, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,         \
            const T *y, int incy, T *a)                                                            \
  CU2CPP_V2(P##trmv, CU2CPP_TRIANGLE, int n, const T *a, int lda, T *x, int incx)                  \
  CU2CPP_V2(P##trsv, CU2CPP_TRIANGLE, int n, const T *a, int lda, T *x, int incx)                  \
  CU2CPP_V2(P##tbmv, CU2CPP_TRIANGLE, int n, int k, const T *a, int lda, T *x, int incx)           \
  CU2CPP_V2(P##tbsv, CU2CPP_TRIANGLE, int n, int k, const T *a, int lda, T *x, int incx)           \
  CU2CPP_V2(P##tpmv, CU2CPP_TRIANGLE, int n, const T *a, T *x, int incx)                           \
  CU2CPP_V2(P##tpsv, CU2CPP_TRIANGLE, int n, const T *a, T *x, int incx)                           \
  CU2CPP_V2(P##gemm, CU2CPP_PRODUCT, const T *alpha, const T *a, int lda, const T *b, int ldb,     \
            const T *beta, T *c, int ldc)                                                          \
  CU2CPP_V2(P##symm, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T *alpha,   \
            const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc)                \
  CU2CPP_V2(P##syrk, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T *alpha, \
            const T *a, int lda, const T *beta, T *c, int ldc)                                     \
  CU2CPP_V2(P##syr2k, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,                \
            const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c,         \
            int ldc)                                                                               \
  CU2CPP_V2(P##trmm, cublasSideMode_t side, CU2CPP_TRIANGLE, int m, int n, const T *alpha,         \
            const T *a, int lda, const T *b, int ldb, T *c, int ldc)                               \
  CU2CPP_V2(P##trsm, cublasSideMode_t side, CU2CPP_TRIANGLE, int m, int n, const T *alpha,         \
            const T *a, int lda, T *b, int ldb)                                                    \
  CU2CPP_V1(P##geam, cublasOperation_t transa, cublasOperation_t transb, int m, int n,             \
            const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c,         \
            int ldc)                                                                               \
  CU2CPP_V1(P##dgmm, cublasSideMode_t side, int m, int n, const T *a, int lda, const T *x,         \
            int incx, T *c, int ldc)                                                               \
  CU2CPP_GEMM_BATCHES(P, T)                                                                        \
  CU2CPP_V1(P##gemvBatched, cublasOperation_t trans, int m, int n, const T *alpha,                 \
            const T *const a[], int lda, const T *const x[], int incx, const T *beta,              \
            T *const y[], int incy, int batches)                                                   \
  CU2CPP_V1(P##gemvStridedBatched, cublasOperation_t trans, int m, int n, const T *alpha,          \
            const T *a, int lda, long long strideA, const T *x, int incx, long long strideX,       \
            const T *beta, T *y, int incy, long long strideY, int batches)                         \
  CU2CPP_V1(P##trsmBatched, cublasSideMode_t side, CU2CPP_TRIANGLE, int m, int n, const T *alpha,  \
            const T *const a[], int lda, T *const b[], int ldb, int batches)                       \
  CU2CPP_V1(P##getrfBatched, int n, T *const a[], int lda, int *pivots, int *infos, int batches)   \
  CU2CPP_V1(P##getrsBatched, cublasOperation_t trans, int n, int nrhs, const T *const a[],         \
            int lda, const int *pivots, T *const b[], int ldb, int *info, int batches)             \
  CU2CPP_V1(P##getriBatched, int n, const T *const a[], int lda, const int *pivots, T *const c[],  \
            int ldc, int *infos, int batches)                                                      \
  CU2CPP_V1(P##geqrfBatched, int m, int n, T *const a[], int lda, T *const tau[], int *info,       \
            int batches)                                                                           \
  CU2CPP_V1(P##gelsBatched, cublasOperation_t trans, int m, int n, int nrhs, T *const a[],         \
            int lda, T *const c[], int ldc, int *info, int *infos, int batches)

#define CU2CPP_DOT_AND_GER(dot, ger, T)                                                            \
  CU2CPP_V2(dot, int n, const T *x, int incx, const T *y, int incy, T *result)                     \
  CU2CPP_V2(ger, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a,   \
            int lda)

#define CU2CPP_REAL(P, p, T)                                                                       \
  CU2CPP_EVERY_PRECISION(P, p, P, T, T, sy, sb, sp)                                                \
  CU2CPP_DOT_AND_GER(P##dot, P##ger, T)                                                            \
  CU2CPP_V2(P##rot, int n, T *x, int incx, T *y, int incy, const T *c, const T *s)                 \
  CU2CPP_V2(P##rotg, T *a, T *b, T *c, T *s)                                                       \
  CU2CPP_V2(P##rotm, int n, T *x, int incx, T *y, int incy, const T *parameters)                   \
  CU2CPP_V2(P##rotmg, T *d1, T *d2, T *x1, const T *y1, T *parameters)

#define CU2CPP_COMPLEX(P, p, R, r, T, Real)                                                        \
  CU2CPP_EVERY_PRECISION(P, p, R##p, T, Real, he, hb, hp)                                          \
  CU2CPP_DOT_AND_GER(P##dotu, P##geru, T)                                                          \
  CU2CPP_DOT_AND_GER(P##dotc, P##gerc, T)                                                          \
  CU2CPP_V2(P##r##scal, int n, const Real *alpha, T *x, int incx)                                  \
  CU2CPP_V2(P##hemm, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T *alpha,   \
            const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc)                \
  CU2CPP_V2(P##herk, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,                 \
            const Real *alpha, const T *a, int lda, const Real *beta, T *c, int ldc)               \
  CU2CPP_V2(P##her2k, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,                \
            const T *alpha, const T *a, int lda, const T *b, int ldb, const Real *beta, T *c,      \
            int ldc)

CU2CPP_BEGIN_C_API
CU2CPP_REAL(S, s, float)
CU2CPP_REAL(D, d, double)
CU2CPP_COMPLEX(C, c, S, s, cuComplex, float)
CU2CPP_COMPLEX(Z, z, D, d, cuDoubleComplex, double)
CU2CPP_END_C_API
