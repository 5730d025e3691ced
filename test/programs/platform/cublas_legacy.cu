// flags: -lcublas
// The interface of cublas.h: letters, scalars by value, and an error that is asked for afterwards.
#include "library_test.h"

#include <cassert>
#include <cublas.h>

int main() {
  STATUS(cublasInit());
  float *a = mixed<float>(16, 1), *b = mixed<float>(16, 2), *c = mixed<float>(16, 3), *own;
  cublasSgemm('t', 'N', 3, 2, 4, 2, a, 4, b, 4, -1, c, 4);
  show("gemm", cublasGetError(), c, 8);
  cublasSgemv('N', 3, 4, 1, a, 4, b, 2, 2, c, 1);
  show("gemv", cublasGetError(), c, 3);
  cublasStrmm('R', 'U', 'n', 'u', 2, 3, 2, a, 4, c, 2);
  show("trmm", cublasGetError(), c, 6);
  cublasStrsv('l', 't', 'U', 3, a, 4, c, 1);
  show("trsv", cublasGetError(), c, 3);
  cublasSsyrk('U', 'N', 3, 2, 1, a, 4, 1, c, 3);
  show("syrk", cublasGetError(), c, 9);
  cublasCherk('L', 'C', 2, 2, 1, (cuComplex *)a, 2, 0, (cuComplex *)c, 2);
  show("herk", cublasGetError(), c, 4);

  STATUS(cublasAlloc(16, sizeof(float), (void **)&own));
  STATUS(cublasSetVector(16, sizeof(float), a, 1, own, 1));
  cublasSaxpy(16, 3, b, 1, own, 1);
  const cuComplex dot = cublasCdotc(8, (cuComplex *)own, 1, (cuComplex *)b, 1);
  printf("%g %g %d %g %g\n", cublasSdot(16, own, 1, a, 1), cublasSasum(8, own, 2), cublasIsamax(16, own, 1), dot.x, dot.y);
  STATUS(cublasFree(own));

  freopen("/dev/null", "w", stdout); // NVIDIA's library prints the bad argument there.
  cublasSgemm('N', 'N', 3, 2, 4, 2, a, 2, b, 4, -1, c, 4);
  assert(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE && cublasGetError() == CUBLAS_STATUS_SUCCESS);
  return cublasShutdown();
}
