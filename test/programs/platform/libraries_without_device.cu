// flags: -lcublas -lcufft -lcurand -lcusolver -lcusparse
// With no device, a library makes no handle. cuRAND's generators for the host still work.
#include "library_test.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <cstdlib>

int main() {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  cublasHandle_t blas;
  cufftHandle plan;
  curandGenerator_t generator;
  cusolverDnHandle_t solver;
  cusparseHandle_t sparse;
  STATUS(cublasCreate(&blas));
  STATUS(cufftCreate(&plan));
  STATUS(cufftPlan1d(&plan, 4, CUFFT_C2C, 1));
  STATUS(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  STATUS(cusolverDnCreate(&solver));
  STATUS(cusparseCreate(&sparse));
  unsigned bits = 0;
  STATUS(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  STATUS(curandGenerate(generator, &bits, 1));
  STATUS(curandDestroyGenerator(generator));
  printf("%u\n", bits);
}
