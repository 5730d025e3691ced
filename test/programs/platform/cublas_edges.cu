// flags: -lcublas
// cuBLAS at the edges of its contract: what it reads when a factor is zero, empty and odd shapes,
// values that are not finite, and calls during capture.
#include "library_test.h"

#include <cublas_v2.h>

cublasHandle_t handle;
const float zero = 0, one = 1, two = 2;
const cublasOperation_t N = CUBLAS_OP_N;
const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
const cublasSideMode_t left = CUBLAS_SIDE_LEFT;
const cublasDiagType_t nonUnit = CUBLAS_DIAG_NON_UNIT;

cuComplex *pairs(float *parts) { return reinterpret_cast<cuComplex *>(parts); }

/// Runs `call`, which names the result `y`, on a fresh copy of `...`, and prints that.
#define ON(what, call, ...)                                                                        \
  {                                                                                                \
    const std::initializer_list<float> start = {__VA_ARGS__};                                      \
    float *y = listed(start);                                                                      \
    const int status = call;                                                                       \
    exactly(what, status, y, int(start.size()));                                                   \
  }

void scalingByZeroMultiplies() {
  const cuComplex nothing = {0, 0};
  ON("scal", cublasSscal(handle, 3, &zero, y, 1), NAN, INFINITY, -1)
  ON("scal with a step", cublasSscal(handle, 2, &zero, y, 2), NAN, 5, -1)
  ON("complex scal", cublasCscal(handle, 2, &nothing, pairs(y), 1), NAN, 1, 2, 3)
  ON("real scal of complex", cublasCsscal(handle, 2, &zero, pairs(y), 1), NAN, 1, -2, 3)
  ON("real scal of complex infinity", cublasCsscal(handle, 1, &two, pairs(y), 1), INFINITY, 1)
  ON("ScalEx", cublasScalEx(handle, 2, &zero, CUDA_R_32F, y, CUDA_R_32F, 1, CUDA_R_32F), NAN, -1)
}

void zeroAlphaReadsNoOperand() {
  float *bad = repeated<float>(8, NAN);
  ON("axpy", cublasSaxpy(handle, 1, &zero, bad, 1, y, 1), 3)
  ON("AxpyEx", cublasAxpyEx(handle, 1, &zero, CUDA_R_32F, bad, CUDA_R_32F, 1, y, CUDA_R_32F, 1, CUDA_R_32F), 3)
  ON("gemv", cublasSgemv(handle, N, 1, 1, &zero, bad, 1, bad, 1, &two, y, 1), 3)
  ON("ger", cublasSger(handle, 1, 1, &zero, bad, 1, bad, 1, y, 1), 3)
  ON("syr", cublasSsyr(handle, lower, 1, &zero, bad, 1, y, 1), 3)
  ON("syr2", cublasSsyr2(handle, lower, 1, &zero, bad, 1, bad, 1, y, 1), 3)
  ON("gemm", cublasSgemm(handle, N, N, 1, 1, 1, &zero, bad, 1, bad, 1, &two, y, 1), 3)
  ON("geam", cublasSgeam(handle, N, N, 1, 1, &zero, bad, 1, &zero, bad, 1, y, 1), 3)
}

void zerosInOperandsAreMultiplied() {
  float *bad = repeated<float>(4, INFINITY), *zeros = repeated<float>(4, 0);
  ON("gemv", cublasSgemv(handle, N, 1, 1, &one, bad, 1, zeros, 1, &one, y, 1), 3)
  ON("ger", cublasSger(handle, 1, 1, &one, bad, 1, zeros, 1, y, 1), 3)
  ON("gemm", cublasSgemm(handle, N, N, 1, 1, 1, &one, bad, 1, zeros, 1, &one, y, 1), 3)
  ON("trmv", cublasStrmv(handle, lower, N, nonUnit, 1, bad, 1, y, 1), 0)
  ON("singular trsv", cublasStrsv(handle, lower, N, nonUnit, 1, zeros, 1, y, 1), 2)
  ON("singular trsm", cublasStrsm(handle, left, lower, N, nonUnit, 1, 2, &one, zeros, 1, y, 1), 0, -2)
  ON("rot", cublasSrot(handle, 1, y, 1, y + 1, 1, &one, &zero), INFINITY, 2)
}

void emptyShapes() {
  float *a = repeated<float>(4, 1);
  const float infinite = INFINITY;
  ON("gemm, k = 0, beta = 0", cublasSgemm(handle, N, N, 1, 1, 0, &one, a, 1, a, 1, &zero, y, 1), NAN)
  ON("gemm, k = 0, infinite alpha", cublasSgemm(handle, N, N, 1, 1, 0, &infinite, a, 1, a, 1, &two, y, 1), 3)
  ON("gemv, m = 0, lda = 0", cublasSgemv(handle, N, 0, 1, &one, a, 0, a, 1, &two, y, 1), 3)
  ON("gemv transposed, m = 0", cublasSgemv(handle, CUBLAS_OP_T, 0, 1, &one, a, 1, a, 1, &two, y, 1), 3)
  ON("geam, no B", cublasSgeam(handle, N, N, 2, 1, &two, a, 2, &zero, nullptr, 2, y, 2), 3, 3)
  ON("geam, B is C transposed, beta = 0", cublasSgeam(handle, N, CUBLAS_OP_T, 1, 1, &two, a, 1, &zero, y, 1, y, 1), 3)
}

void steps() {
  float *x = listed<float>({1, 2, 3});
  ON("axpy from one element", cublasSaxpy(handle, 3, &one, x, 0, y, 1), 10, 20, 30)
  ON("axpy backwards", cublasSaxpy(handle, 3, &one, x, -1, y, 1), 10, 20, 30)
  ON("copy from one element", cublasScopy(handle, 3, x, 0, y, 1), 0, 0, 0)
  ON("copy backwards", cublasScopy(handle, 3, x, 1, y, -1), 0, 0, 0)
  ON("swap backwards", cublasSswap(handle, 2, y, 1, y + 2, -1), 1, 2, 3, 4)
  ON("dot with one element", cublasSdot(handle, 3, x, 1, x + 1, 0, y), 0)
  ON("scal, step 0", cublasSscal(handle, 2, &two, y, 0), 1, 2)
}

void extremes() {
  for (std::initializer_list<float> values : {std::initializer_list<float>{2, -7, 7, -2},
                                              {NAN, 1, 5, 3}, {1, NAN, 5, 3}, {3, 5, 1, NAN},
                                              {NAN, NAN, NAN, NAN}, {1, INFINITY, -2, 0},
                                              {INFINITY, INFINITY, INFINITY, INFINITY}, {0, 0, 0, 0}}) {
    float *x = listed(values), sum, norm;
    int largest, smallest, ofPairs;
    cublasIsamax(handle, 4, x, 1, &largest);
    cublasIsamin(handle, 4, x, 1, &smallest);
    cublasIcamax(handle, 2, pairs(x), 1, &ofPairs);
    cublasSasum(handle, 4, x, 1, &sum);
    cublasSnrm2(handle, 4, x, 1, &norm);
    printf("amax %d, amin %d, complex amax %d, asum and nrm2", largest, smallest, ofPairs);
    put(sum), put(norm), puts("");
  }
  float *many = repeated<float>(5000, 1);
  many[700] = many[77] = many[4100] = -3, many[900] = many[90] = 0.5f;
  int largest, smallest;
  cublasIsamax(handle, 5000, many, 1, &largest);
  cublasIsamin(handle, 5000, many, 1, &smallest);
  printf("the first of equal extremes: %d %d\n", largest, smallest);
  double *large = repeated<double>(4, 1e200), norm;
  cublasDnrm2(handle, 4, large, 1, &norm);
  printf("nrm2 does not overflow: %g\n", norm);
}

void hermitianDiagonalsAreReal() {
  cuComplex *x = pairs(listed<float>({1, 2})), *diagonal = pairs(listed<float>({2, 9}));
  const cuComplex unit = {1, 0}, nothing = {0, 0};
  ON("hemv", cublasChemv(handle, lower, 1, &unit, diagonal, 1, x, 1, &nothing, pairs(y), 1), 0, 0)
  ON("her", cublasCher(handle, lower, 1, &one, x, 1, pairs(y), 1), 1, 9)
  ON("herk", cublasCherk(handle, lower, N, 1, 1, &one, x, 1, &one, pairs(y), 1), 1, 9)
  ON("herk, alpha = 0", cublasCherk(handle, lower, N, 1, 1, &zero, x, 1, &two, pairs(y), 1), 1, 9)
  ON("hemm", cublasChemm(handle, left, lower, 1, 1, &unit, diagonal, 1, x, 1, &nothing, pairs(y), 1), 0, 0)
}

void rotations() {
  for (std::initializer_list<float> given : {std::initializer_list<float>{0, 3}, {-3, 0}, {-3, 3}, {3e30f, 4e30f}, {3e-30f, 4e-30f}}) {
    float v[4] = {given.begin()[0], given.begin()[1]};
    exactly("rotg", cublasSrotg(handle, v, v + 1, v + 2, v + 3), v, 4);
  }
  for (std::initializer_list<float> given : {std::initializer_list<float>{4, 1, 2, 1}, {1, 4, 1, 2}, {1, 1, 2, 0}, {-1, 1, 2, 1}, {0, 1, 2, 1}, {1, 1, 0, 1}, {1e9f, 1, 2, 1}, {1e-9f, 1, 2, 1}}) {
    float v[9] = {0, 0, 0, 0, 7, 7, 7, 7, 7};
    std::copy(given.begin(), given.end(), v);
    exactly("rotmg", cublasSrotmg(handle, v, v + 1, v + 2, v + 3, v + 4), v, 9);
  }
}

void integerSumsWrap() {
  const int unit = 1, large = 1 << 20;
  signed char *a = repeated<signed char>(16, 127);
  int *c = repeated<int>(16, 2147483600);
  const auto multiply = [&](const int *alpha, int lda) {
    const int status = cublasGemmEx(handle, CUBLAS_OP_T, N, 4, 4, lda, alpha, a, CUDA_R_8I, lda, a, CUDA_R_8I, lda,
                                    &unit, c, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
    cudaDeviceSynchronize();
    printf("int8 gemm [%d] %d\n", status, c[0]);
  };
  multiply(&unit, 4);
  multiply(&large, 4);
}

void singularFactors() {
  for (bool pivots : {true, false}) {
    float *a = listed<float>({0, 0, 1, 2});
    int *info = listed({7});
    const int status = cublasSgetrfBatched(handle, 2, listed({a}), 2, pivots ? room<int>(2) : nullptr, info, 1);
    exactly("getrfBatched of a zero column", status, info, 1);
  }
}

void nullMatricesAreRefused() {
  float *a = repeated<float>(4, 1);
  STATUS(cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 2, a, 2, &zero, nullptr, 2));
  STATUS(cudaDeviceSynchronize());
}

void capture() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(handle, stream);
  float *x = listed<float>({1, 2}), matrix[5] = {-1, 1, 2, 3, 4};
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cublasSrotm(handle, 1, x, 1, x + 1, 1, matrix));
  STATUS(cudaStreamEndCapture(stream, &graph));
  matrix[1] = 100; // The call has read it.
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  exactly("captured rotm", cudaGraphLaunch(executable, stream), x, 2);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cublasSetStream(handle, nullptr);
  cudaStreamDestroy(stream);
}

int main() {
  cublasCreate(&handle);
  SECTION(scalingByZeroMultiplies);
  SECTION(zeroAlphaReadsNoOperand);
  SECTION(zerosInOperandsAreMultiplied);
  SECTION(emptyShapes);
  SECTION(steps);
  SECTION(extremes);
  SECTION(hermitianDiagonalsAreReal);
  SECTION(rotations);
  SECTION(integerSumsWrap);
  SECTION(singularFactors);
  SECTION(nullMatricesAreRefused);
  SECTION(capture);
  cublasDestroy(handle);
}
