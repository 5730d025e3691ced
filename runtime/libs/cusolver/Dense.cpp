// cuSOLVER's dense routines, on LAPACK.
#include "blas/Lapack.h"
#include "common/Work.h"

#include <cusolverDn.h>

#include <cmath>

using namespace cu2cpp;
using namespace cu2cpp::blas;

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

namespace {

char letter(cublasFillMode_t fill) { return fill == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U'; }

bool fits(int leading, int rows) { return leading >= std::max(rows, 1); }

cusolverStatus_t check(cusolverDnHandle_t handle, bool valid) {
  if (!handle)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  return valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t answerSize(cusolverDnHandle_t handle, bool valid, int *workSize) {
  const cusolverStatus_t status = check(handle, valid && workSize);
  if (status == CUSOLVER_STATUS_SUCCESS)
    *workSize = 1;
  return status;
}

/// The sum of the elements in one triangle or all of a matrix that are not finite, or else zero.
/// LAPACK would take such a matrix for a wrong argument, and say so on the program's stdout.
template <class W> double notFinitePart(cublasFillMode_t part, int m, int n, const W *a, int lda) {
  double sum = 0;
  for (int column = 0; column < n; ++column) {
    const int end = part == CUBLAS_FILL_MODE_UPPER ? column + 1 : m;
    for (int row = part == CUBLAS_FILL_MODE_LOWER ? column : 0; row < end; ++row) {
      const W element = a[size_t(column) * lda + row];
      // Of a Hermitian matrix, the imaginary parts on the diagonal are not read.
      const bool real = part != CUBLAS_FILL_MODE_FULL && row == column;
      for (const double value : {double(std::real(element)), real ? 0.0 : std::imag(element)})
        sum += std::isfinite(value) ? 0 : std::abs(value);
    }
  }
  return sum;
}

template <class W> void fillWithNan(int m, int n, W *a, int lda) {
  for (int column = 0; column < n; ++column)
    std::fill_n(a + size_t(column) * lda, m, W(NAN));
}

/// The position, counted from 1, of the first NaN on the diagonal, or else 0. OpenBLAS's Cholesky
/// factorisation takes one for a positive pivot.
template <class W> int firstNanPivot(int n, const W *a, int lda) {
  for (int k = 0; k < n; ++k)
    if (std::isnan(std::real(a[size_t(k) * lda + k])))
      return k + 1;
  return 0;
}

template <class T> Footprint triangleAt(const T *a, int n, int lda, cublasFillMode_t uplo) {
  return matrixAt(a, n, n, lda).triangle(uplo == CUBLAS_FILL_MODE_LOWER);
}

/// Queues `work(status)` if all of `valid` hold, and in any case the writing of LAPACK's status to
/// `info`. `valid` lists the arguments after the handle. A GPU writes to the workspace.
template <class Describe, class Work>
cusolverStatus_t run(cusolverDnHandle_t handle, std::initializer_list<bool> valid, int *info,
                     const Footprint &workspace, Describe describe, Work work) {
  const int bad = badArgument(valid);
  const auto task = [=] {
    int status = bad;
    if (!bad)
      work(status);
    if (info)
      *info = status;
  };
  const auto describeAll = [=](Accesses &accesses) {
    if (!bad) {
      describe(accesses);
      accesses.addIfGiven("the workspace", Use::Write, workspace);
    }
    accesses.addIfGiven("info", Use::Write, vectorAt(info, 1));
  };
  if (handle && !submit(handle->stream, describeAll, task))
    return CUSOLVER_STATUS_EXECUTION_FAILED;
  return check(handle, !bad);
}

} // namespace

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  if (!handle)
    return CUSOLVER_STATUS_INVALID_VALUE;
  if (!hasDevice())
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  limitThreads();
  *handle = new cusolverDnContext;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  const cusolverStatus_t status = check(handle, true);
  delete handle;
  return status;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  if (handle)
    handle->stream = stream;
  return check(handle, true);
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream) {
  if (handle && stream)
    *stream = handle->stream;
  return check(handle, stream);
}

#define CUSOLVER(name) JOIN(cusolverDn, UPPER, name)
#define LAPACK(name) JOIN(LOWER, name, _)
#define ROUTINES "cusolver/Dense.inc"
#include "blas/EachPrecision.inc"
