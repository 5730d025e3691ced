// cuSPARSE, for CSR, CSC and COO matrices. No routine uses the buffer that it asks for.
// Link with -lcusparse.
#pragma once

// Programs test this name to learn that cuSPARSE is in use.
#define CUSPARSEAPI

#include "cu2cpp/sparse/routines.h"

#include <stdint.h>

#if defined(__cplusplus) && __cplusplus >= 201402L
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

// The parameters that the steps of one operation share.
#define CU2CPP_COMPRESSED(Void)                                                                    \
  int64_t rows, int64_t columns, int64_t nnz, Void *offsets, Void *indices, Void *values,          \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base,     \
      cudaDataType type
#define CU2CPP_COO(Void)                                                                           \
  int64_t rows, int64_t columns, int64_t nnz, Void *rowIndices, Void *columnIndices, Void *values, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type
#define CU2CPP_COMPRESSED_OUT(Void)                                                                \
  int64_t *rows, int64_t *columns, int64_t *nnz, Void **offsets, Void **indices, Void **values,    \
      cusparseIndexType_t *offsetType, cusparseIndexType_t *indexType, cusparseIndexBase_t *base,  \
      cudaDataType *type
#define CU2CPP_COO_OUT(Void)                                                                       \
  int64_t *rows, int64_t *columns, int64_t *nnz, Void **rowIndices, Void **columnIndices,          \
      Void **values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type
#define CU2CPP_SPARSE_VECTOR_OUT(Void)                                                             \
  int64_t *size, int64_t *nnz, Void **indices, Void **values, cusparseIndexType_t *indexType,      \
      cusparseIndexBase_t *base, cudaDataType *type
#define CU2CPP_DENSE_OUT(Void)                                                                     \
  int64_t *rows, int64_t *columns, int64_t *leading, Void **values, cudaDataType *type,            \
      cusparseOrder_t *order
#define CU2CPP_SPARSE_QUERIES(Const, Void)                                                         \
  cusparseStatus_t cusparse##Const##CsrGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COMPRESSED_OUT(Void));                           \
  cusparseStatus_t cusparse##Const##CscGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COMPRESSED_OUT(Void));                           \
  cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t matrix,                   \
                                           CU2CPP_COO_OUT(Void));                                  \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector,                 \
                                             CU2CPP_SPARSE_VECTOR_OUT(Void));                      \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix,                 \
                                             CU2CPP_DENSE_OUT(Void));                              \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t *size,  \
                                             Void **values, cudaDataType *type);
#define CU2CPP_SPMV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op, const void *alpha, cusparseConstSpMatDescr_t a, \
      cusparseConstDnVecDescr_t x, const void *beta, cusparseDnVecDescr_t y,                       \
      cudaDataType computeType, cusparseSpMVAlg_t
#define CU2CPP_TWO_OPERANDS(A, B)                                                                  \
  cusparseHandle_t handle, cusparseOperation_t aOp, cusparseOperation_t bOp, const void *alpha,    \
      cusparseConst##A##Descr_t a, cusparseConst##B##Descr_t b
#define CU2CPP_SPMM                                                                                \
  CU2CPP_TWO_OPERANDS(SpMat, DnMat), const void *beta, cusparseDnMatDescr_t c,                     \
      cudaDataType computeType, cusparseSpMMAlg_t
#define CU2CPP_SDDMM                                                                               \
  CU2CPP_TWO_OPERANDS(DnMat, DnMat), const void *beta, cusparseSpMatDescr_t c,                     \
      cudaDataType computeType, cusparseSDDMMAlg_t
#define CU2CPP_SPGEMM                                                                              \
  CU2CPP_TWO_OPERANDS(SpMat, SpMat), const void *beta, cusparseSpMatDescr_t c,                     \
      cudaDataType computeType, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t state
#define CU2CPP_SPSV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op, const void *alpha, cusparseConstSpMatDescr_t a, \
      cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType computeType,               \
      cusparseSpSVAlg_t, cusparseSpSVDescr_t state
#define CU2CPP_SPSM                                                                                \
  CU2CPP_TWO_OPERANDS(SpMat, DnMat), cusparseDnMatDescr_t c, cudaDataType computeType,             \
      cusparseSpSMAlg_t, cusparseSpSMDescr_t state
#define CU2CPP_SPVV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op, cusparseConstSpVecDescr_t x,                    \
      cusparseConstDnVecDescr_t y
#define CU2CPP_TO_DENSE                                                                            \
  cusparseHandle_t handle, cusparseConstSpMatDescr_t sparse, cusparseDnMatDescr_t dense,           \
      cusparseSparseToDenseAlg_t
#define CU2CPP_TO_SPARSE                                                                           \
  cusparseHandle_t handle, cusparseConstDnMatDescr_t dense, cusparseSpMatDescr_t sparse,           \
      cusparseDenseToSparseAlg_t
#define CU2CPP_CSR2CSC                                                                             \
  cusparseHandle_t handle, int m, int n, int nnz, const void *csrValues, const int *rowOffsets,    \
      const int *columns, void *cscValues, int *columnOffsets, int *rows, cudaDataType type,       \
      cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t

CU2CPP_BEGIN_C_API

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t type);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t base);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t description, cusparseFillMode_t fill);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t description,
                                        cusparseDiagType_t diagonal);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t description);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t description);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t description);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t description);

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, CU2CPP_COMPRESSED(void));
cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *matrix, CU2CPP_COMPRESSED(void));
cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *matrix, CU2CPP_COO(void));
cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t *matrix,
                                        CU2CPP_COMPRESSED(const void));
cusparseStatus_t cusparseCreateConstCsc(cusparseConstSpMatDescr_t *matrix,
                                        CU2CPP_COMPRESSED(const void));
cusparseStatus_t cusparseCreateConstCoo(cusparseConstSpMatDescr_t *matrix, CU2CPP_COO(const void));
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void *rowIndices,
                                        void *columnIndices, void *values);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nnz);
cusparseStatus_t cusparseSpMatGetValues(cusparseSpMatDescr_t matrix, void **values);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void *values);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *value,
                                           size_t bytes);

cusparseStatus_t cusparseCreateSpVec(cusparseSpVecDescr_t *vector, int64_t size, int64_t nnz,
                                     void *indices, void *values, cusparseIndexType_t indexType,
                                     cusparseIndexBase_t base, cudaDataType type);
cusparseStatus_t cusparseCreateConstSpVec(cusparseConstSpVecDescr_t *vector, int64_t size,
                                          int64_t nnz, const void *indices, const void *values,
                                          cusparseIndexType_t indexType, cusparseIndexBase_t base,
                                          cudaDataType type);
cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector);
cusparseStatus_t cusparseSpVecGetValues(cusparseSpVecDescr_t vector, void **values);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t vector, void *values);

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t size, void *values,
                                     cudaDataType type);
cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t *vector, int64_t size,
                                          const void *values, cudaDataType type);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector);
cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t vector, void **values);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values);

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void *values, cudaDataType type,
                                     cusparseOrder_t order);
cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t *matrix, int64_t rows,
                                          int64_t columns, int64_t leading, const void *values,
                                          cudaDataType type, cusparseOrder_t order);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix);
cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t matrix, void **values);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void *values);

CU2CPP_SPARSE_QUERIES(, void)
CU2CPP_SPARSE_QUERIES(Const, const void)
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t *format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t *base);

// Batches, for SpMM and SDDMM. An operand that is no batch serves each member of the result's.
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int batches,
                                            int64_t offsetStride, int64_t entryStride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int batches,
                                            int64_t stride);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int batches,
                                              int64_t stride);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int *batches);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int *batches,
                                              int64_t *stride);

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y);
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
                               cusparseConstSpVecDescr_t x, const void *beta,
                               cusparseDnVecDescr_t y);
cusparseStatus_t cusparseSpVV_bufferSize(CU2CPP_SPVV, const void *result, cudaDataType computeType,
                                         size_t *bytes);
cusparseStatus_t cusparseSpVV(CU2CPP_SPVV, void *result, cudaDataType computeType, void *buffer);

cusparseStatus_t cusparseSpMV_bufferSize(CU2CPP_SPMV, size_t *bytes);
cusparseStatus_t cusparseSpMV_preprocess(CU2CPP_SPMV, void *buffer);
cusparseStatus_t cusparseSpMV(CU2CPP_SPMV, void *buffer);
cusparseStatus_t cusparseSpMM_bufferSize(CU2CPP_SPMM, size_t *bytes);
cusparseStatus_t cusparseSpMM_preprocess(CU2CPP_SPMM, void *buffer);
cusparseStatus_t cusparseSpMM(CU2CPP_SPMM, void *buffer);
cusparseStatus_t cusparseSDDMM_bufferSize(CU2CPP_SDDMM, size_t *bytes);
cusparseStatus_t cusparseSDDMM_preprocess(CU2CPP_SDDMM, void *buffer);
cusparseStatus_t cusparseSDDMM(CU2CPP_SDDMM, void *buffer);

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *state);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state);
cusparseStatus_t cusparseSpGEMM_workEstimation(CU2CPP_SPGEMM, size_t *bytes, void *buffer);
cusparseStatus_t cusparseSpGEMM_estimateMemory(CU2CPP_SPGEMM, float fraction, size_t *bytes,
                                               void *buffer, size_t *computeBytes);
cusparseStatus_t cusparseSpGEMM_compute(CU2CPP_SPGEMM, size_t *bytes, void *buffer);
cusparseStatus_t cusparseSpGEMM_copy(CU2CPP_SPGEMM);

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *state);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t state);
cusparseStatus_t cusparseSpSV_bufferSize(CU2CPP_SPSV, size_t *bytes);
cusparseStatus_t cusparseSpSV_analysis(CU2CPP_SPSV, void *buffer);
cusparseStatus_t cusparseSpSV_solve(CU2CPP_SPSV);
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *state);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state);
cusparseStatus_t cusparseSpSM_bufferSize(CU2CPP_SPSM, size_t *bytes);
cusparseStatus_t cusparseSpSM_analysis(CU2CPP_SPSM, void *buffer);
cusparseStatus_t cusparseSpSM_solve(CU2CPP_SPSM);

cusparseStatus_t cusparseSparseToDense_bufferSize(CU2CPP_TO_DENSE, size_t *bytes);
cusparseStatus_t cusparseSparseToDense(CU2CPP_TO_DENSE, void *buffer);
cusparseStatus_t cusparseDenseToSparse_bufferSize(CU2CPP_TO_SPARSE, size_t *bytes);
cusparseStatus_t cusparseDenseToSparse_analysis(CU2CPP_TO_SPARSE, void *buffer);
cusparseStatus_t cusparseDenseToSparse_convert(CU2CPP_TO_SPARSE, void *buffer);
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(CU2CPP_CSR2CSC, size_t *bytes);
cusparseStatus_t cusparseCsr2cscEx2(CU2CPP_CSR2CSC, void *buffer);
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz, int m,
                                  int *offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m,
                                  int *rows, cusparseIndexBase_t base);

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                   int *permutation);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *rows, const int *columns, size_t *bytes);
cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                       int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                          int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *columns,
                                                size_t *bytes);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *rows, size_t *bytes);
cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *rows,
                                  int *permutation, void *buffer);
cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *columns,
                                  int *permutation, void *buffer);

CU2CPP_END_C_API
