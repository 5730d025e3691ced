// cuSOLVER's common dense routines. None uses the workspace that it asks for. Link with -lcusolver.
#pragma once

#include "cublas_v2.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;

#define CU2CPP_DN(name, ...)                                                                       \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, __VA_ARGS__);

/// The last three arguments name the routines whose real and complex forms differ in name.
#define CU2CPP_DN_PRECISION(P, T, Real, mqr, gqr, evd)                                             \
  CU2CPP_DN(P##potrf_bufferSize, cublasFillMode_t uplo, int n, T *a, int lda, int *workSize)       \
  CU2CPP_DN(P##potrf, cublasFillMode_t uplo, int n, T *a, int lda, T *work, int workSize,          \
            int *info)                                                                             \
  CU2CPP_DN(P##potrs, cublasFillMode_t uplo, int n, int nrhs, const T *a, int lda, T *b, int ldb,  \
            int *info)                                                                             \
  CU2CPP_DN(P##getrf_bufferSize, int m, int n, T *a, int lda, int *workSize)                       \
  CU2CPP_DN(P##getrf, int m, int n, T *a, int lda, T *work, int *pivots, int *info)                \
  CU2CPP_DN(P##getrs, cublasOperation_t trans, int n, int nrhs, const T *a, int lda,               \
            const int *pivots, T *b, int ldb, int *info)                                           \
  CU2CPP_DN(P##geqrf_bufferSize, int m, int n, T *a, int lda, int *workSize)                       \
  CU2CPP_DN(P##geqrf, int m, int n, T *a, int lda, T *tau, T *work, int workSize, int *info)       \
  CU2CPP_DN(P##mqr##_bufferSize, cublasSideMode_t side, cublasOperation_t trans, int m, int n,     \
            int k, const T *a, int lda, const T *tau, const T *c, int ldc, int *workSize)          \
  CU2CPP_DN(P##mqr, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,           \
            const T *a, int lda, const T *tau, T *c, int ldc, T *work, int workSize, int *info)    \
  CU2CPP_DN(P##gqr##_bufferSize, int m, int n, int k, const T *a, int lda, const T *tau,           \
            int *workSize)                                                                         \
  CU2CPP_DN(P##gqr, int m, int n, int k, T *a, int lda, const T *tau, T *work, int workSize,       \
            int *info)                                                                             \
  CU2CPP_DN(P##evd##_bufferSize, cusolverEigMode_t job, cublasFillMode_t uplo, int n, const T *a,  \
            int lda, const Real *eigenvalues, int *workSize)                                       \
  CU2CPP_DN(P##evd, cusolverEigMode_t job, cublasFillMode_t uplo, int n, T *a, int lda,            \
            Real *eigenvalues, T *work, int workSize, int *info)                                   \
  CU2CPP_DN(P##gesvd_bufferSize, int m, int n, int *workSize)                                      \
  CU2CPP_DN(P##gesvd, signed char uJob, signed char vtJob, int m, int n, T *a, int lda,            \
            Real *singularValues, T *u, int ldu, T *vt, int ldvt, T *work, int workSize,           \
            Real *realWork, int *info)

CU2CPP_BEGIN_C_API

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
CU2CPP_DN(SetStream, cudaStream_t stream)
CU2CPP_DN(GetStream, cudaStream_t *stream)
CU2CPP_DN_PRECISION(S, float, float, ormqr, orgqr, syevd)
CU2CPP_DN_PRECISION(D, double, double, ormqr, orgqr, syevd)
CU2CPP_DN_PRECISION(C, cuComplex, float, unmqr, ungqr, heevd)
CU2CPP_DN_PRECISION(Z, cuDoubleComplex, double, unmqr, ungqr, heevd)

CU2CPP_END_C_API
