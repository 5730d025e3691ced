// flags: -lcublas
// Which routines make NaN of zero times NaN: with an alpha of zero, and with a zero in a vector.
#include "library_test.h"

#include <cublas_v2.h>

cublasHandle_t handle;
float *c;

#define TRY(routine, ...) c = listed<float>({1, 2, 3, 4}), exactly(#routine, cublas##routine(handle, __VA_ARGS__), c, 4)

cuComplex *complex(float *parts) { return reinterpret_cast<cuComplex *>(parts); }

void run(const float alpha, const float beta, float *a) {
  printf("-- alpha %g, beta %g, operand %g\n", alpha, beta, a[0]);
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  const auto left = CUBLAS_SIDE_LEFT;
  const auto plain = CUBLAS_OP_N;
  const auto stored = CUBLAS_DIAG_NON_UNIT;
  const cuComplex complexAlpha = {alpha, 0}, complexBeta = {beta, 0};
  float *x = repeated<float>(4, 0), *gap = listed<float>({0, a[0]});
  TRY(Sgemv, plain, 2, 2, &alpha, a, 2, x, 1, &beta, c, 1);
  TRY(Sgbmv, plain, 2, 2, 1, 1, &alpha, a, 3, x, 1, &beta, c, 2);
  TRY(Ssymv, lower, 2, &alpha, a, 2, x, 1, &beta, c, -2);
  TRY(Ssbmv, lower, 2, 1, &alpha, a, 2, x, 1, &beta, c, 1);
  TRY(Sspmv, lower, 2, &alpha, a, x, 1, &beta, c, 1);
  TRY(Ssyr, lower, 2, &alpha, gap, 1, c, 2);
  TRY(Sspr, lower, 2, &alpha, gap, 1, c);
  TRY(Ssymm, left, lower, 1, 2, &alpha, a, 2, x, 2, &beta, c, 2);
  TRY(Ssyrk, lower, plain, 2, 2, &alpha, a, 2, &beta, c, 2);
  TRY(Ssyr2k, lower, plain, 2, 2, &alpha, a, 2, x, 2, &beta, c, 2);
  TRY(Strmm, left, lower, plain, stored, 1, 2, &alpha, a, 2, x, 2, c, 2);
  TRY(Strsm, left, lower, plain, stored, 1, 2, &alpha, a, 2, c, 2);
  TRY(Chemv, lower, 1, &complexAlpha, complex(a), 1, complex(x), 1, &complexBeta, complex(c), 1);
  TRY(Chemm, left, lower, 1, 1, &complexAlpha, complex(a), 1, complex(x), 1, &complexBeta, complex(c), 1);
  TRY(Cherk, lower, plain, 1, 1, &alpha, complex(a), 1, &beta, complex(c), 1);
}

int main() {
  cublasCreate(&handle);
  float *unknown = repeated<float>(8, NAN);
  run(0, 1, unknown);
  run(0, 2, unknown);
  run(0, 0, unknown);
  run(1, 1, unknown);
  run(0, 2, repeated<float>(8, 2));
  cublasDestroy(handle);
}
