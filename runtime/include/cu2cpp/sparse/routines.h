// The cuSPARSE routines that take plain arrays, and exist in several precisions: S, D, C and Z.
#pragma once

#include "../../cuComplex.h"
#include "types.h"

#define CU2CPP_EACH_SPARSE_PRECISION(define)                                                       \
  define(S, float) define(D, double) define(C, cuComplex) define(Z, cuDoubleComplex)

// The parameters that the steps of one operation share.
#define CU2CPP_INCOMPLETE(kind, T)                                                                 \
  cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description, T *values,              \
      const int *offsets, const int *columns, kind##Info_t info
#define CU2CPP_TERM(x, T)                                                                          \
  cusparseMatDescr_t x##Kind, int x##Count, const T *x##Values, const int *x##Offsets,             \
      const int *x##Columns
#define CU2CPP_GEAM(T, result)                                                                     \
  cusparseHandle_t handle, int m, int n, const T *alpha, CU2CPP_TERM(a, T), const T *beta,         \
      CU2CPP_TERM(b, T), cusparseMatDescr_t cKind, result T *cValues, result int *cOffsets,        \
      result int *cColumns
#define CU2CPP_DIAGONALS(T) T *lower, T *diagonal, T *upper

#define CU2CPP_FACTORISATION(P, kind, T)                                                           \
  cusparseStatus_t cusparse##P##kind##_bufferSize(CU2CPP_INCOMPLETE(kind, T), int *bytes);         \
  cusparseStatus_t cusparse##P##kind##_analysis(CU2CPP_INCOMPLETE(kind, const T),                  \
                                                cusparseSolvePolicy_t, void *buffer);              \
  cusparseStatus_t cusparse##P##kind(CU2CPP_INCOMPLETE(kind, T), cusparseSolvePolicy_t,            \
                                     void *buffer);
#define CU2CPP_TRIDIAGONAL(name, T)                                                                \
  cusparseStatus_t name##_bufferSizeExt(cusparseHandle_t handle, int m, int n,                     \
                                        CU2CPP_DIAGONALS(const T), const T *b, int ldb,            \
                                        size_t *bytes);                                            \
  cusparseStatus_t name(cusparseHandle_t handle, int m, int n, CU2CPP_DIAGONALS(const T), T *b,    \
                        int ldb, void *buffer);

#define CU2CPP_SPARSE_PRECISION(P, T)                                                              \
  CU2CPP_FACTORISATION(P, csrilu02, T)                                                             \
  CU2CPP_FACTORISATION(P, csric02, T)                                                              \
  CU2CPP_TRIDIAGONAL(cusparse##P##gtsv2, T)                                                        \
  CU2CPP_TRIDIAGONAL(cusparse##P##gtsv2_nopivot, T)                                                \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(                                   \
      cusparseHandle_t handle, int m, CU2CPP_DIAGONALS(const T), const T *x, int batches,          \
      int stride, size_t *bytes);                                                                  \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m,                  \
                                                  CU2CPP_DIAGONALS(const T), T *x, int batches,    \
                                                  int stride, void *buffer);                       \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(                                \
      cusparseHandle_t handle, int algorithm, int m, CU2CPP_DIAGONALS(const T), const T *x,        \
      int batches, size_t *bytes);                                                                 \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch(cusparseHandle_t handle, int algorithm,       \
                                                     int m, CU2CPP_DIAGONALS(T), T *x,             \
                                                     int batches, void *buffer);                   \
  cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(CU2CPP_GEAM(T, const), size_t *bytes);      \
  cusparseStatus_t cusparse##P##csrgeam2(CU2CPP_GEAM(T, ), void *buffer);                          \
  cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
                                    int n, cusparseMatDescr_t description, const T *a, int lda,    \
                                    int *counts, int *total);

CU2CPP_BEGIN_C_API

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int *position);
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t *info);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);
cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info,
                                            int *position);
cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n,
                                      cusparseMatDescr_t aKind, int aCount, const int *aOffsets,
                                      const int *aColumns, cusparseMatDescr_t bKind, int bCount,
                                      const int *bOffsets, const int *bColumns,
                                      cusparseMatDescr_t cKind, int *cOffsets, int *total,
                                      void *buffer);
CU2CPP_EACH_SPARSE_PRECISION(CU2CPP_SPARSE_PRECISION)

CU2CPP_END_C_API
