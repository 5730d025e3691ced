// CBLAS as cuBLAS, cuBLASLt and cuSOLVER call it: chosen by element type, with cuBLAS's
// enumerations.
#pragma once

#include "common/Elements.h"

#include <cu2cpp/blas/types.h>

#include <cblas.h>

#include <functional>

namespace cu2cpp::blas {

/// Whichever of four routines suits W.
template <class W, class S, class D, class C, class Z>
constexpr auto pick(S forFloat, D forDouble, C forComplex, Z forDoubleComplex) {
  if constexpr (kDataType<W> == CUDA_R_32F)
    return forFloat;
  else if constexpr (kDataType<W> == CUDA_R_64F)
    return forDouble;
  else if constexpr (kDataType<W> == CUDA_C_32F)
    return forComplex;
  else
    return forDoubleComplex;
}

#define CU2CPP_CBLAS(W, name)                                                                      \
  ::cu2cpp::blas::pick<W>(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name)

/// CBLAS takes a real scalar by value and a complex one by address.
template <class W> auto byConvention(const W &scalar) {
  if constexpr (kIsComplex<W>)
    return &scalar;
  else
    return scalar;
}

inline bool isValid(cublasOperation_t op) { return unsigned(op) <= CUBLAS_OP_C; }
inline bool isValid(cublasFillMode_t fill) { return unsigned(fill) <= CUBLAS_FILL_MODE_UPPER; }
inline bool isValid(cublasSideMode_t side) { return unsigned(side) <= CUBLAS_SIDE_RIGHT; }
inline bool isValid(cublasDiagType_t diagonal) { return unsigned(diagonal) <= CUBLAS_DIAG_UNIT; }

inline CBLAS_TRANSPOSE toCblas(cublasOperation_t op) {
  return op == CUBLAS_OP_N ? CblasNoTrans : op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}
inline CBLAS_UPLO toCblas(cublasFillMode_t fill) {
  return fill == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}
inline CBLAS_SIDE toCblas(cublasSideMode_t side) {
  return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}
inline CBLAS_DIAG toCblas(cublasDiagType_t diagonal) {
  return diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}

/// Makes OpenBLAS keep to the runtime's number of threads. Called when a handle is made.
void limitThreads();

/// Calls `work` for each problem of a batch, each of about `operations` multiplications. Small
/// problems run side by side; large ones in turn, since OpenBLAS splits each of those itself.
void forBatches(int batches, double operations, const std::function<void(int)> &work);

const char *statusName(cublasStatus_t status);
const char *statusText(cublasStatus_t status);

} // namespace cu2cpp::blas
