// flags: -lcusparse
// cuSPARSE at the edges of its contract: zero factors, equal keys, empty matrices, and the moment
// at which an argument is read.
#include "library_test.h"

#include <cusparse.h>

cusparseHandle_t handle;
cusparseMatDescr_t general;
char *buffer;
const float zero = 0, one = 1, two = 2;
const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE;
const cusparseIndexBase_t fromZero = CUSPARSE_INDEX_BASE_ZERO;
const cudaDataType F = CUDA_R_32F;

struct Csr {
  int *offsets, *columns;
  float *values;
  cusparseSpMatDescr_t matrix;

  Csr(std::initializer_list<int> offsets, std::initializer_list<int> columns, std::initializer_list<float> values)
      : offsets(listed(offsets)), columns(listed(columns)), values(listed(values)) {
    cusparseCreateCsr(&matrix, 2, 2, this->offsets[2], this->offsets, this->columns, this->values,
                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, fromZero, F);
  }
  ~Csr() { cusparseDestroySpMat(matrix); }
  operator cusparseSpMatDescr_t() const { return matrix; }
};

/// A vector of two, or a matrix of two by two.
struct Dense {
  float *values;
  cusparseDnVecDescr_t vector;
  cusparseDnMatDescr_t matrix;

  Dense(float a, float b, float c = 0, float d = 0) : values(listed({a, b, c, d})) {
    cusparseCreateDnVec(&vector, 2, values, F);
    cusparseCreateDnMat(&matrix, 2, 2, 2, values, F, CUSPARSE_ORDER_COL);
  }
  ~Dense() { cusparseDestroyDnVec(vector), cusparseDestroyDnMat(matrix); }
};

void zeroFactors() {
  const Csr a({0, 1, 3}, {0, 0, 1}, {1, 2, 3});
  const Dense bad(NAN, NAN, NAN, NAN), ones(1, 1, 1, 1);
  for (cusparseOperation_t op : {N, CUSPARSE_OPERATION_TRANSPOSE}) {
    const Dense y(7, 8);
    exactly("SpMV, alpha = 0", cusparseSpMV(handle, op, &zero, a, bad.vector, &two, y.vector, F, CUSPARSE_SPMV_ALG_DEFAULT, buffer), y.values, 2);
  }
  const Dense c(7, 8, 9, 10), d(NAN, NAN, NAN, NAN);
  exactly("SpMM, alpha = 0", cusparseSpMM(handle, N, N, &zero, a, bad.matrix, &two, c.matrix, F, CUSPARSE_SPMM_ALG_DEFAULT, buffer), c.values, 4);
  exactly("SpMM, beta = 0", cusparseSpMM(handle, N, N, &one, a, ones.matrix, &zero, d.matrix, F, CUSPARSE_SPMM_ALG_DEFAULT, buffer), d.values, 4);
  const Csr sampled({0, 1, 3}, {0, 0, 1}, {1, 2, 3}), unset({0, 1, 3}, {0, 0, 1}, {NAN, NAN, NAN});
  exactly("SDDMM, alpha = 0", cusparseSDDMM(handle, N, N, &zero, bad.matrix, bad.matrix, &two, sampled, F, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), sampled.values, 3);
  exactly("SDDMM, beta = 0", cusparseSDDMM(handle, N, N, &one, ones.matrix, ones.matrix, &zero, unset, F, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), unset.values, 3);
  cusparseSpVecDescr_t x;
  cusparseCreateSpVec(&x, 2, 1, listed({1}), listed({NAN}), CUSPARSE_INDEX_32I, fromZero, F);
  const Dense y(7, 8), z(NAN, 1);
  exactly("Axpby, alpha = 0", cusparseAxpby(handle, &zero, x, &two, y.vector), y.values, 2);
  exactly("Axpby, beta = 0", cusparseAxpby(handle, &one, x, &zero, z.vector), z.values, 1);
  cusparseDestroySpVec(x);
}

void sortsAreStable() {
  int *rows = listed({1, 0, 1, 0, 1}), *columns = listed({2, 1, 0, 1, 2}), *order = listed({4, 3, 2, 1, 0});
  exactly("coosortByRow", cusparseXcoosortByRow(handle, 2, 3, 5, rows, columns, order, buffer), order, 5);
  exactly("its columns", 0, columns, 5);
  rows = listed({1, 0, 1, 0, 0}), columns = listed({2, 1, 0, 1, 2}), order = listed({4, 3, 2, 1, 0});
  exactly("coosortByColumn", cusparseXcoosortByColumn(handle, 2, 3, 5, rows, columns, order, buffer), order, 5);
  columns = listed({2, 0, 2, 1, 1}), order = listed({4, 3, 2, 1, 0});
  exactly("csrsort", cusparseXcsrsort(handle, 2, 3, 5, general, listed({0, 3, 5}), columns, order, buffer), order, 5);
}

void emptyMatrices() {
  int *offsets = repeated(3, 7);
  exactly("csr2csc", cusparseCsr2cscEx2(handle, 2, 2, 0, nullptr, repeated(3, 0), nullptr, nullptr, offsets, nullptr, F,
                                        CUSPARSE_ACTION_NUMERIC, fromZero, CUSPARSE_CSR2CSC_ALG1, buffer), offsets, 3);
  offsets = repeated(3, 7);
  exactly("coo2csr from one", cusparseXcoo2csr(handle, nullptr, 0, 2, offsets, CUSPARSE_INDEX_BASE_ONE), offsets, 3);
  const Csr none({0, 0, 0}, {0}, {0});
  const Dense x(1, 1), y(3, 4), all(5, 5, 5, 5);
  exactly("SpMV", cusparseSpMV(handle, N, &one, none, x.vector, &two, y.vector, F, CUSPARSE_SPMV_ALG_DEFAULT, buffer), y.values, 2);
  exactly("SpMM", cusparseSpMM(handle, N, N, &one, none, x.matrix, &two, all.matrix, F, CUSPARSE_SPMM_ALG_DEFAULT, buffer), all.values, 4);
  exactly("to dense", cusparseSparseToDense(handle, none, all.matrix, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer), all.values, 4);
}

/// `between` runs after the analysis.
template <class Between> void solve(const char *what, const Csr &a, float alpha, Between between) {
  const Dense x(2, 10), y(7, 7);
  const cusparseSpSVAlg_t algorithm = CUSPARSE_SPSV_ALG_DEFAULT;
  cusparseSpSVDescr_t state;
  cusparseSpSV_createDescr(&state);
  size_t bytes;
  cusparseSpSV_bufferSize(handle, N, &alpha, a, x.vector, y.vector, F, algorithm, state, &bytes);
  cusparseSpSV_analysis(handle, N, &alpha, a, x.vector, y.vector, F, algorithm, state, buffer);
  cudaDeviceSynchronize();
  between();
  exactly(what, cusparseSpSV_solve(handle, N, &alpha, a, x.vector, y.vector, F, algorithm, state), y.values, 2);
  cusparseSpSV_destroyDescr(state);
}

void triangularSolves() {
  const Csr a({0, 1, 3}, {0, 0, 1}, {1, 2, 3});
  solve("plain", a, 1, [] {});
  solve("alpha = 0", a, 0, [] {});
  solve("zero diagonal", Csr({0, 1, 3}, {0, 0, 1}, {1, 2, 0}), 1, [] {});
  solve("values changed after the analysis", a, 1, [&] { a.values[1] = 1, a.values[2] = 4; });
}

void tridiagonal() {
  for (int order : {1, 2, 3}) {
    float *lower = listed<float>({0, 1, 1}), *diagonal = listed<float>({2, 2, 2}), *upper = listed<float>({1, 1, 0});
    float *x = listed<float>({4, 8, 8}), *y = listed<float>({4, 8, 8});
    upper[order - 1] = 0;
    exactly("gtsv2", cusparseSgtsv2(handle, order, 1, lower, diagonal, upper, x, 3, buffer), x, 3);
    exactly("gtsv2StridedBatch", cusparseSgtsv2StridedBatch(handle, order, lower, diagonal, upper, y, 1, 3, buffer), y, 3);
  }
}

int main() {
  cusparseCreate(&handle);
  cusparseCreateMatDescr(&general);
  buffer = room<char>(1 << 22);
  SECTION(zeroFactors);
  SECTION(sortsAreStable);
  SECTION(triangularSolves);
  SECTION(emptyMatrices);
  SECTION(tridiagonal);
  cusparseDestroyMatDescr(general);
  cusparseDestroy(handle);
}
