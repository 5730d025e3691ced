// cuSOLVER's dense routines, on LAPACK.
#include "blas/Lapack.h"
#include "common/Work.h"

#include <cusolverDn.h>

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

/// Queues `work(status)` if all of `valid` hold, and in any case the writing of LAPACK's status to
/// `info`. `valid` lists the arguments after the handle.
template <class Work>
cusolverStatus_t run(cusolverDnHandle_t handle, std::initializer_list<bool> valid, int *info,
                     Work work) {
  const int bad = badArgument(valid);
  const auto task = [=] {
    int status = bad;
    if (!bad)
      work(status);
    if (info)
      *info = status;
  };
  if (handle && !submit(handle->stream, task))
    return CUSOLVER_STATUS_EXECUTION_FAILED;
  return check(handle, !bad);
}

} // namespace

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  if (!handle)
    return CUSOLVER_STATUS_INVALID_VALUE;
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
