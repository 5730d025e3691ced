// flags: -lcublasLt -lcusparse
// Which call's arguments count in cuSPARSE, and the layouts of C that cuBLASLt takes.
#include "library_test.h"

#include <cassert>
#include <cublasLt.h>
#include <cusparse.h>

constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
const float one = 1, two = 2, zero = 0;
cusparseHandle_t sparse;

void *scratch() { return room<char>(1 << 20); }

cusparseSpMatDescr_t twoByTwo(int entries, int *offsets, int *columns, float *values) {
  cusparseSpMatDescr_t matrix;
  cusparseCreateCsr(&matrix, 2, 2, entries, offsets, columns, values, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  return matrix;
}

void solvesKeepTheTriangleOfTheirAnalysis() {
  const auto a = twoByTwo(4, listed({0, 2, 4}), listed({0, 1, 0, 1}), listed<float>({2, 4, 3, 8}));
  float *solution = room<float>(2);
  cusparseDnVecDescr_t x, y;
  cusparseCreateDnVec(&x, 2, listed<float>({2, 16}), CUDA_R_32F);
  cusparseCreateDnVec(&y, 2, solution, CUDA_R_32F);
  cusparseSpSVDescr_t states[2];
  const auto algorithm = CUSPARSE_SPSV_ALG_DEFAULT;
  for (int upper : {0, 1}) {
    auto fill = upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER;
    auto diagonal = upper ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT;
    cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
    cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
    cusparseSpSV_createDescr(&states[upper]);
    size_t bytes;
    cusparseSpSV_bufferSize(sparse, kPlain, &one, a, x, y, CUDA_R_32F, algorithm, states[upper], &bytes);
    cusparseSpSV_analysis(sparse, kPlain, &one, a, x, y, CUDA_R_32F, algorithm, states[upper], scratch());
  }
  // The vectors may be left out until the solve.
  cusparseSpSVDescr_t early;
  cusparseSpSV_createDescr(&early);
  assert(cusparseSpSV_analysis(sparse, kPlain, &one, a, nullptr, nullptr, CUDA_R_32F, algorithm, early, scratch()) == 0);
  for (const auto state : states)
    exactly("solve", cusparseSpSV_solve(sparse, kPlain, &one, a, x, y, CUDA_R_32F, algorithm, state), solution, 2);
}

void productsTakeAlphaFromTheCopy() {
  const auto a = twoByTwo(3, listed({0, 2, 3}), listed({0, 1, 1}), listed<float>({1, 2, 3}));
  int *offsets = room<int>(3);
  const auto c = twoByTwo(0, offsets, nullptr, nullptr);
  cusparseSpGEMMDescr_t state;
  cusparseSpGEMM_createDescr(&state);
  const auto algorithm = CUSPARSE_SPGEMM_DEFAULT;
  size_t bytes;
  cusparseSpGEMM_workEstimation(sparse, kPlain, kPlain, &one, a, a, &zero, c, CUDA_R_32F, algorithm, state, &bytes, nullptr);
  cusparseSpGEMM_workEstimation(sparse, kPlain, kPlain, &one, a, a, &zero, c, CUDA_R_32F, algorithm, state, &bytes, room<char>(bytes));
  cusparseSpGEMM_compute(sparse, kPlain, kPlain, &one, a, a, &zero, c, CUDA_R_32F, algorithm, state, &bytes, nullptr);
  cusparseSpGEMM_compute(sparse, kPlain, kPlain, &one, a, a, &zero, c, CUDA_R_32F, algorithm, state, &bytes, room<char>(bytes));
  float *values = room<float>(3);
  cusparseCsrSetPointers(c, offsets, room<int>(3), values);
  exactly("copy", cusparseSpGEMM_copy(sparse, kPlain, kPlain, &two, a, a, &zero, c, CUDA_R_32F, algorithm, state), values, 3);
}

cublasLtMatrixLayout_t layout(int rows, int columns, int leading) {
  cublasLtMatrixLayout_t made;
  cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, columns, leading);
  return made;
}

void layoutsOfC() {
  cublasLtHandle_t handle;
  cublasLtCreate(&handle);
  cublasLtMatmulDesc_t operation;
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  float *a = listed<float>({1, -2, 3, NAN}), *b = listed<float>({1, 10}), *d = room<float>(8);
  const auto multiply = [&](const char *what, float beta, float *c, cublasLtMatrixLayout_t cLayout) {
    exactly(what, cublasLtMatmul(handle, operation, &one, a, layout(4, 1, 4), b, layout(1, 2, 1), &beta, c, cLayout,
                                 d, layout(4, 2, 4), nullptr, scratch(), 1 << 20, nullptr), d, 8);
  };
  multiply("one column for all", 1, listed<float>({5, 6, 7, 8}), layout(4, 2, 0));
  multiply("none", 0, nullptr, nullptr);
  const auto epilogue = CUBLASLT_EPILOGUE_RELU;
  cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  multiply("ReLU", 0, d, layout(4, 2, 4));
}

int main() {
  cusparseCreate(&sparse);
  SECTION(solvesKeepTheTriangleOfTheirAnalysis);
  SECTION(productsTakeAlphaFromTheCopy);
  SECTION(layoutsOfC);
}
