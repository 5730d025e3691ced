// flags: -lcublas -lcufft -lcurand -lcusparse
// The libraries compute as a GPU does, whatever rounding, flushing and traps the host has chosen,
// and they leave the host's choice and its flags as they were.
#include "library_test.h"

#include <cfenv>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

constexpr int kCount = 1 << 17; // Enough for several threads.

/// The results of a call to each library. The arithmetic underflows, rounds and makes a NaN.
std::vector<unsigned> compute(const float *given) {
  float *x = room<float>(kCount), *y = room<float>(kCount), *z = room<float>(kCount), *w = room<float>(kCount);
  cudaMemcpy(x, given, kCount * sizeof(float), cudaMemcpyDefault);
  cudaMemset(w, 0, kCount * sizeof(float));
  float dot, third = 0.333f, nothing = 0;

  cufftHandle plan;
  cufftPlan1d(&plan, 7, CUFFT_C2C, kCount / 16);
  cufftExecC2C(plan, (cufftComplex *)x, (cufftComplex *)w, CUFFT_FORWARD);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSdot(blas, 2, x, 1, x + 2, 1, &dot);
  cublasSscal(blas, kCount, &third, x, 1);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 256, 512, 128, &third, x, 256, x, 128, &nothing, y, 256);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandGenerateNormal(generator, z, kCount, 0, 1);
  cusparseHandle_t sparse;
  cusparseCreate(&sparse);
  float *system = room<float>(12);
  cudaMemset(system, 0, 12 * sizeof(float));
  cusparseSgtsv2StridedBatch(sparse, 3, system, system + 3, system + 6, system + 9, 1, 3, room<char>(1 << 16));

  cudaDeviceSynchronize();
  cusparseDestroy(sparse), curandDestroyGenerator(generator), cublasDestroy(blas), cufftDestroy(plan);
  std::vector<unsigned> bits(4 * kCount + 1);
  unsigned *next = bits.data();
  for (const float *results : {x, y, z, w})
    memcpy(next, results, kCount * sizeof(float)), next += kCount;
  memcpy(next, &dot, sizeof dot);
  return bits;
}

int main() {
  std::vector<float> given(kCount);
  for (int i = 0; i < kCount; ++i)
    given[i] = (i % 13 + 1) * (i < kCount / 2 ? 1e-21f : 1e-38f);

  // The odd environment comes first, so that it is the one in which the libraries start threads.
  fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  const std::vector<unsigned> underOdd = compute(given.data());
  const bool kept = fegetround() == FE_UPWARD && !fetestexcept(FE_DIVBYZERO | FE_INVALID);
  fesetenv(FE_DFL_ENV);
  printf("the host's environment is kept: %d\n", kept);
  printf("the results are the same: %d\n", underOdd == compute(given.data()));
  printf("a subnormal product is kept: %d\n", underOdd.back() != 0);
}
