// The product of matrices of any element type, for cuBLAS and cuBLASLt.
#pragma once

#include "blas/Cblas.h"
#include "common/Matrix.h"

#include <cstdint>
#include <optional>

namespace cu2cpp::blas {

template <class W>
void multiplyFloating(W alpha, const Matrix &a, const Matrix &b, W beta, const Working<W> &c) {
  const Working<W> left(a), right(b);
  if (alpha != W()) {
    left.load(a);
    right.load(b);
  }
  CU2CPP_CBLAS(W, gemm)(CblasColMajor, toCblas(a.op), toCblas(b.op), a.rowsAfterOp(),
                        b.columnsAfterOp(), alpha == W() ? 0 : a.columnsAfterOp(),
                        byConvention(alpha), left.column(0), left.leading(), right.column(0),
                        right.leading(), byConvention(beta), c.column(0), c.leading());
}

/// A double holds the product of 8-bit integers exactly. The rest wraps at 32 bits, as on a GPU.
inline void multiplyIntegers(double alpha, const Matrix &a, const Matrix &b, double beta,
                             const Working<double> &c) {
  const int rows = a.rowsAfterOp(), columns = b.columnsAfterOp();
  const Working<double> product({nullptr, CUDA_R_32I, rows, columns, rows});
  multiplyFloating(alpha == 0 ? 0.0 : 1.0, a, b, 0.0, product);
  const auto word = [](double whole) { return uint32_t(int64_t(whole)); };
  for (int column = 0; column < columns; ++column)
    for (int row = 0; row < rows; ++row) {
      double &element = c.column(column)[row];
      element = int32_t(word(alpha) * word(product.column(column)[row]) +
                        (beta == 0 ? 0 : word(beta) * word(element)));
    }
}

/// c = alpha op(a) op(b) + beta c. Reads c only if beta is not zero, and a and b only if alpha is
/// not.
template <class W>
void multiply(W alpha, const Matrix &a, const Matrix &b, W beta, const Working<W> &c) {
  if constexpr (std::is_same_v<W, double>) {
    if (a.type == CUDA_R_8I)
      return multiplyIntegers(alpha, a, b, beta, c);
  }
  multiplyFloating(alpha, a, b, beta, c);
}

/// The type of alpha and beta in a product of `input`s into `output`, if cuBLAS offers that
/// product.
inline std::optional<cudaDataType> scaleTypeOf(cublasComputeType_t compute, cudaDataType input,
                                               cudaDataType output) {
  const auto when = [](bool offered, cudaDataType type) {
    return offered ? std::optional(type) : std::nullopt;
  };
  const bool small = input == CUDA_R_16F || input == CUDA_R_16BF;
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC:
    return when(input == CUDA_R_16F && output == input, CUDA_R_16F);
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC:
    return when(input == CUDA_R_8I && output == CUDA_R_32I, CUDA_R_32I);
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC:
    return when((input == CUDA_R_64F || input == CUDA_C_64F) && output == input, input);
  case CUBLAS_COMPUTE_32F:
  case CUBLAS_COMPUTE_32F_PEDANTIC:
  case CUBLAS_COMPUTE_32F_FAST_16F:
  case CUBLAS_COMPUTE_32F_FAST_16BF:
  case CUBLAS_COMPUTE_32F_FAST_TF32:
    if (input == CUDA_C_32F)
      return when(output == input, input);
    return when(output == CUDA_R_32F ? small || input == CUDA_R_8I || input == output
                                     : small && input == output,
                CUDA_R_32F);
  }
  return std::nullopt;
}

} // namespace cu2cpp::blas
