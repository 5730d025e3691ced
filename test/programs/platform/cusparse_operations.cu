// flags: -lcusparse -lcusolver
// Products, solves and conversions of sparse matrices in each format; cuSOLVER's factorisations.
#include "library_test.h"

#include <cusolverDn.h>
#include <cusparse.h>

cusparseHandle_t h;
const float one = 1, two = 2, zero = 0;
const auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;
const auto I32 = CUSPARSE_INDEX_32I, I64 = CUSPARSE_INDEX_64I;
const auto fromZero = CUSPARSE_INDEX_BASE_ZERO, fromOne = CUSPARSE_INDEX_BASE_ONE;
const auto F32 = CUDA_R_32F;
int *offsets, *columns;
float *values, *out;
char *buffer;
size_t bytes;

cusparseDnVecDescr_t vector(float *data, int size = 4) {
  cusparseDnVecDescr_t made;
  cusparseCreateDnVec(&made, size, data, F32);
  return made;
}

cusparseDnMatDescr_t matrix(float *data, int rows, int columns, cusparseOrder_t order) {
  cusparseDnMatDescr_t made;
  cusparseCreateDnMat(&made, rows, columns, order == CUSPARSE_ORDER_ROW ? columns : rows, data, F32, order);
  return made;
}

float *fresh() { return out = mixed<float>(16, 3); }

void products(const char *format, cusparseSpMatDescr_t a) {
  puts(format);
  for (const auto op : {N, T}) {
    auto x = vector(mixed<float>(4, 1)), y = vector(fresh());
    cusparseSpMV_bufferSize(h, op, &two, a, x, &one, y, F32, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    show("  SpMV", cusparseSpMV(h, op, &two, a, x, &one, y, F32, CUSPARSE_SPMV_ALG_DEFAULT, buffer), out, 4);
    for (const auto order : {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW}) {
      auto b = matrix(mixed<float>(8, 2), op ? 2 : 4, op ? 4 : 2, order), c = matrix(fresh(), 4, 2, order);
      cusparseSpMM_bufferSize(h, N, op, &one, a, b, &two, c, F32, CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
      show("  SpMM", cusparseSpMM(h, N, op, &one, a, b, &two, c, F32, CUSPARSE_SPMM_ALG_DEFAULT, buffer), out, 8);
    }
  }
  auto dense = matrix(fresh(), 4, 4, CUSPARSE_ORDER_ROW);
  show("  dense", cusparseSparseToDense(h, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer), out, 16);
}

void solves(cusparseSpMatDescr_t a) {
  for (auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER})
    for (const auto op : {N, T}) {
      cusparseSpSVDescr_t state;
      cusparseSpSV_createDescr(&state);
      cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
      auto x = vector(mixed<float>(4, 1)), y = vector(fresh());
      cusparseSpSV_bufferSize(h, op, &two, a, x, y, F32, CUSPARSE_SPSV_ALG_DEFAULT, state, &bytes);
      cusparseSpSV_analysis(h, op, &two, a, x, y, F32, CUSPARSE_SPSV_ALG_DEFAULT, state, buffer);
      show("SpSV", cusparseSpSV_solve(h, op, &two, a, x, y, F32, CUSPARSE_SPSV_ALG_DEFAULT, state), out, 4);
      cusparseSpSV_destroyDescr(state);
    }

  cusparseMatDescr_t description;
  csrilu02Info_t info;
  cusparseCreateMatDescr(&description);
  cusparseCreateCsrilu02Info(&info);
  float *factors = listed<float>({2, 1, 4, -1, 3, -2, 1, 2, 8});
  int size, pivot;
  cusparseScsrilu02_bufferSize(h, 4, 9, description, factors, offsets, columns, info, &size);
  cusparseScsrilu02_analysis(h, 4, 9, description, factors, offsets, columns, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
  show("ILU", cusparseScsrilu02(h, 4, 9, description, factors, offsets, columns, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer), factors, 9);
  STATUS(cusparseXcsrilu02_zeroPivot(h, info, &pivot));
}

void showSparse(const char *what, cusparseSpMatDescr_t c, int *outer, int (*fill)(cusparseSpMatDescr_t)) {
  int64_t rows, width, nnz;
  cusparseSpMatGetSize(c, &rows, &width, &nnz);
  int *inner = room<int>(nnz);
  cusparseCsrSetPointers(c, outer, inner, fresh());
  show(what, fill(c), out, nnz);
  show("  offsets", 0, outer, rows + 1);
  show("  columns", 0, inner, nnz);
}

void sparseResults(cusparseSpMatDescr_t csr) {
  static cusparseSpMatDescr_t a = csr;
  static cusparseSpGEMMDescr_t state;
  cusparseSpMatDescr_t c;
  int *outer = room<int>(5);
  cusparseCreateCsr(&c, 4, 4, 0, outer, nullptr, nullptr, I32, I32, fromZero, F32);
  cusparseSpGEMM_createDescr(&state);
  for (const auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    step(h, N, N, &two, a, a, &zero, c, F32, CUSPARSE_SPGEMM_DEFAULT, state, &bytes, nullptr);
    step(h, N, N, &two, a, a, &zero, c, F32, CUSPARSE_SPGEMM_DEFAULT, state, &bytes, room<char>(bytes));
  }
  showSparse("SpGEMM", c, outer, [](cusparseSpMatDescr_t c) -> int { return cusparseSpGEMM_copy(h, N, N, &two, a, a, &zero, c, F32, CUSPARSE_SPGEMM_DEFAULT, state); });

  auto left = matrix(mixed<float>(8, 1), 4, 2, CUSPARSE_ORDER_ROW), right = matrix(mixed<float>(8, 2), 2, 4, CUSPARSE_ORDER_ROW);
  cusparseCreateCsr(&c, 4, 4, 9, offsets, columns, fresh(), I32, I32, fromZero, F32);
  show("SDDMM", cusparseSDDMM(h, N, N, &one, left, right, &two, c, F32, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), out, 9);

  static auto dense = matrix(listed<float>({0, 1, 2, 0, 0, 3}), 2, 3, CUSPARSE_ORDER_COL);
  cusparseCreateCsr(&c, 2, 3, 0, outer, nullptr, nullptr, I32, I32, fromOne, F32);
  cusparseDenseToSparse_analysis(h, dense, c, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer);
  showSparse("from dense", c, outer, [](cusparseSpMatDescr_t c) -> int { return cusparseDenseToSparse_convert(h, dense, c, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer); });
}

void vectors() {
  cusparseSpVecDescr_t x;
  float *entries = listed<float>({3, -2}), dot;
  cusparseCreateSpVec(&x, 4, 2, listed<int>({1, 3}), entries, I32, fromZero, F32);
  auto y = vector(fresh());
  show("Axpby", cusparseAxpby(h, &two, x, &two, y), out, 4);
  show("SpVV", cusparseSpVV(h, N, x, y, &dot, F32, buffer), &dot, 1);
  show("Gather", cusparseGather(h, y, x), entries, 2);
}

void batches() {
  cusparseSpMatDescr_t a;
  int *twice = listed<int>({0, 2, 1, 3, 0, 2, 0, 1, 3, 1, 2, 0, 3, 1, 2, 0, 2, 3});
  float *entries = mixed<float>(18, 4), *results = mixed<float>(16, 5);
  cusparseCreateCsr(&a, 4, 4, 9, offsets, twice, entries, I32, I32, fromZero, F32);
  cusparseCsrSetStridedBatch(a, 2, 0, 9);
  auto b = matrix(mixed<float>(16, 2), 4, 2, CUSPARSE_ORDER_ROW), c = matrix(results, 4, 2, CUSPARSE_ORDER_ROW);
  cusparseDnMatSetStridedBatch(b, 2, 8), cusparseDnMatSetStridedBatch(c, 2, 8);
  show("batched SpMM", cusparseSpMM(h, N, N, &one, a, b, &two, c, F32, CUSPARSE_SPMM_ALG_DEFAULT, buffer), results, 16);
  show("batched SDDMM", cusparseSDDMM(h, N, T, &one, b, c, &two, a, F32, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), entries, 18);

  int64_t rows, width, third;
  void *arrays[3];
  cusparseIndexType_t types[2];
  cusparseIndexBase_t base;
  cudaDataType type;
  cusparseOrder_t order;
  cusparseCsrGet(a, &rows, &width, &third, arrays, arrays + 1, arrays + 2, types, types + 1, &base, &type);
  printf("CsrGet %d %d %d\n", int(third), arrays[1] == twice, types[1]);
  cusparseDnMatGet(c, &rows, &width, &third, arrays, &type, &order);
  printf("DnMatGet %d %d %d %d %d\n", int(rows), int(width), int(third), arrays[0] == results, order);
}

void olderRoutines() {
  cusparseMatDescr_t kind;
  cusparseCreateMatDescr(&kind);
  int *starts = listed<int>({0, 2, 2, 3, 4}), *places = listed<int>({1, 2, 3, 0}), *outer = room<int>(5), *inner = room<int>(16), total;
  cusparseXcsrgeam2Nnz(h, 4, 4, kind, 9, offsets, columns, kind, 4, starts, places, kind, outer, &total, buffer);
  fresh();
  show("geam", cusparseScsrgeam2(h, 4, 4, &one, kind, 9, values, offsets, columns, &two, kind, 4, mixed<float>(4, 1), starts, places, kind, out, outer, inner, buffer), out, total);
  show("  offsets", 0, outer, 5);
  show("  columns", 0, inner, total);

  csric02Info_t info;
  cusparseCreateCsric02Info(&info);
  starts = listed<int>({0, 1, 3, 5, 9}), places = listed<int>({0, 0, 1, 0, 2, 0, 1, 2, 3});
  float *factors = listed<float>({4, 2, 10, -2, 6, 1, 2, 3, 9});
  int size;
  cusparseScsric02_bufferSize(h, 4, 9, kind, factors, starts, places, info, &size);
  cusparseScsric02_analysis(h, 4, 9, kind, factors, starts, places, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
  show("IC", cusparseScsric02(h, 4, 9, kind, factors, starts, places, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer), factors, 9);
  STATUS(cusparseXcsric02_zeroPivot(h, info, &size));

  const auto lower = [] { return listed<float>({0, 0, 1, 2, 0, -1, 1, 2}); };
  const auto diagonal = [] { return listed<float>({5, 6, 7, 8, 6, 5, 4, 9}); };
  const auto upper = [] { return listed<float>({1, 2, -1, 0, 3, 1, 0, 0}); };
  fresh();
  show("gtsv", cusparseSgtsv2(h, 4, 2, listed<float>({0, 3, 1, 2}), listed<float>({0, 1, 4, 1}), upper(), out, 5, buffer), out, 9);
  fresh();
  show("strided gtsv", cusparseSgtsv2StridedBatch(h, 4, lower(), diagonal(), upper(), out, 2, 4, buffer), out, 8);
  fresh();
  show("interleaved gtsv", cusparseSgtsvInterleavedBatch(h, 0, 4, lower(), diagonal(), upper(), out, 2, buffer), out, 8);
}

void denseSolvers() {
  cusolverDnHandle_t dn;
  cusolverDnCreate(&dn);
  const auto definite = [] { return listed<double>({4, 2, -2, 2, 10, 2, -2, 2, 6}); };
  double *work = room<double>(1 << 18), *a = definite(), *b = mixed<double>(3, 1), *tau = room<double>(3);
  int *info = room<int>(1), *pivots = room<int>(3), size;
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  cusolverDnDpotrf_bufferSize(dn, lower, 3, a, 3, &size);
  show("potrf", cusolverDnDpotrf(dn, lower, 3, a, 3, work, size, info), a, 3);
  show("potrs", cusolverDnDpotrs(dn, lower, 3, 1, a, 3, b, 3, info), b, 3);
  show("not definite", cusolverDnDpotrf(dn, lower, 2, listed<double>({1, 2, 2, 1}), 2, work, size, info), info, 1);
  a = definite();
  show("getrf", cusolverDnDgetrf(dn, 3, 3, a, 3, work, pivots, info), a, 9);
  show("getrs", cusolverDnDgetrs(dn, CUBLAS_OP_N, 3, 1, a, 3, pivots, b, 3, info), b, 3);
  a = definite();
  show("geqrf", cusolverDnDgeqrf(dn, 3, 2, a, 3, tau, work, 1 << 18, info), a, 6);
  show("ormqr", cusolverDnDormqr(dn, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 3, 1, 2, a, 3, tau, b, 3, work, 1 << 18, info), b, 3);
  show("syevd", cusolverDnDsyevd(dn, CUSOLVER_EIG_MODE_NOVECTOR, lower, 3, definite(), 3, b, work, 1 << 18, info), b, 3);
  show("gesvd", cusolverDnDgesvd(dn, 'N', 'N', 3, 2, definite(), 3, b, nullptr, 3, nullptr, 2, work, 1 << 18, nullptr, info), b, 2);
  cusolverDnDestroy(dn);
}

int main() {
  cusparseCreate(&h);
  buffer = room<char>(1 << 20);
  offsets = listed<int>({0, 2, 4, 6, 9}), columns = listed<int>({0, 2, 1, 3, 0, 2, 0, 1, 3});
  values = listed<float>({2, 1, 4, -1, 3, -2, 1, 2, 8});
  cusparseSpMatDescr_t csr, other;
  cusparseCreateCsr(&csr, 4, 4, 9, offsets, columns, values, I32, I32, fromZero, F32);
  products("CSR", csr);

  cusparseCreateCsr(&other, 4, 4, 9, listed<int64_t>({1, 3, 5, 7, 10}), listed<int64_t>({1, 3, 2, 4, 1, 3, 1, 2, 4}), values, I64, I64, fromOne, F32);
  products("CSR with wide indices from one", other);

  int *rows = room<int>(9), *starts = room<int>(5);
  show("csr2coo", cusparseXcsr2coo(h, offsets, 9, 4, rows, fromZero), rows, 9);
  show("coo2csr", cusparseXcoo2csr(h, rows, 9, 4, starts, fromZero), starts, 5);
  cusparseCreateCoo(&other, 4, 4, 9, rows, columns, values, I32, fromZero, F32);
  products("COO", other);

  float *byColumn = room<float>(9);
  show("csr2csc", cusparseCsr2cscEx2(h, 4, 4, 9, values, offsets, columns, byColumn, starts, rows, F32, CUSPARSE_ACTION_NUMERIC, fromZero, CUSPARSE_CSR2CSC_ALG1, buffer), byColumn, 9);
  cusparseCreateCsc(&other, 4, 4, 9, starts, rows, byColumn, I32, I32, fromZero, F32);
  products("CSC", other);

  sparseResults(csr);
  vectors();
  STATUS(cusparseSpMV(h, N, &one, csr, vector(out, 3), &one, vector(out), F32, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  STATUS(cusparseSpMV(nullptr, N, &one, csr, vector(out), &one, vector(out), F32, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  STATUS(cusparseCreateCsr(&other, -1, 4, 9, offsets, columns, values, I32, I32, fromZero, F32));
  puts(cusparseGetErrorString(CUSPARSE_STATUS_INVALID_VALUE));
  solves(csr);
  batches();
  olderRoutines();
  cusparseDestroy(h);
  denseSolvers();
}
