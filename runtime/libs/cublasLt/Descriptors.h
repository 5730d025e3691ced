// What cuBLASLt's descriptors hold. Each member has the size that its attribute is documented with.
#pragma once

#include <cublasLt.h>

struct cublasLtMatrixLayoutOpaque_t {
  cudaDataType type;
  uint64_t rows, columns;
  int64_t leading;
  int32_t order = CUBLASLT_ORDER_COL, batches = 1;
  int64_t batchStride = 0;
};

struct cublasLtMatmulDescOpaque_t {
  cublasComputeType_t computeType;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t aOp = CUBLAS_OP_N, bOp = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *auxiliary = nullptr;
  int64_t biasBatchStride = 0, auxiliaryLeading = 0, auxiliaryBatchStride = 0;
  int32_t biasType = -1, auxiliaryType = -1; ///< A cudaDataType, or -1 to follow from D's.
  const float *aScale = nullptr, *bScale = nullptr, *cScale = nullptr, *dScale = nullptr;
  float *largestOutput = nullptr;
  int32_t multiprocessors = 0;
  int8_t fastAccumulation = 0;
};
