// A cuBLAS handle, and how a call's arguments are checked, kept until its turn, and given to CBLAS.
#pragma once

#include "blas/Cblas.h"
#include "common/Work.h"

#include <cublas_api.h>

#include <algorithm>

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;

  bool scalarsOnDevice() const { return pointerMode == CUBLAS_POINTER_MODE_DEVICE; }
};

namespace cu2cpp::blas {

/// An argument, and whether cuBLAS would accept it.
template <class T> struct Checked {
  T value;
  bool valid;
  bool leavesNothingToDo = false;
};

/// A dimension of the result.
inline Checked<int> size(int value) { return {value, value >= 0, value == 0}; }
/// An inner dimension, or the width of a band.
inline Checked<int> inner(int value) { return {value, value >= 0}; }
/// Of a vector in level 1, where a negative one counts as zero.
inline Checked<int> length(int value) { return {value, true, value <= 0}; }
inline Checked<int> step(int value) { return {value, value != 0}; }
inline Checked<int> leading(int value, int rows) { return {value, value >= std::max(rows, 1)}; }

/// An array that may be null only if the call has nothing to do with it.
template <class T> Checked<T *> array(T *elements, bool used) {
  return {elements, elements || !used};
}

inline int triangleOrder(cublasSideMode_t side, int m, int n) {
  return side == CUBLAS_SIDE_LEFT ? m : n;
}
inline int storedRows(cublasOperation_t op, int rows, int columns) {
  return op == CUBLAS_OP_N ? rows : columns;
}

/// A scalar that lies where the handle's pointer mode says.
template <class T> struct Factor {
  const T *address;
};
template <class T> Factor<T> factor(const T *address) { return {address}; }

template <class T> bool isValid(T) { return true; }
template <class T> bool isValid(Checked<T> argument) { return argument.valid; }

template <class T> bool isMissing(T) { return false; }
template <class T> bool isMissing(Factor<T> argument) { return !argument.address; }

template <class T> bool leavesNothingToDo(T) { return false; }
template <class T> bool leavesNothingToDo(Checked<T> argument) {
  return argument.leavesNothingToDo;
}

template <class T> struct KeptFactor : Scalar {};
template <class T> T keep(cublasHandle_t, T argument) { return argument; }
template <class T> T keep(cublasHandle_t, Checked<T> argument) { return argument.value; }
template <class T> KeptFactor<T> keep(cublasHandle_t handle, Factor<T> argument) {
  return {{argument.address, kDataType<T>, handle->scalarsOnDevice()}};
}

template <class T> T toCblas(T argument) { return argument; }
template <class T> auto toCblas(const KeptFactor<T> &argument) {
  return byConvention(*static_cast<const Value<T> *>(argument.address()));
}

template <class T> void declareFactor(Accesses &, const T &) {}
template <class T> void declareFactor(Accesses &accesses, const KeptFactor<T> &argument) {
  accesses.factor(argument);
}

/// The elements that a routine uses of a symmetric or triangular matrix.
template <class T>
Footprint triangleAt(const T *a, int n, int lda, cublasFillMode_t uplo,
                     cublasDiagType_t diag = CUBLAS_DIAG_NON_UNIT) {
  return matrixAt(a, n, n, lda)
      .triangle(uplo == CUBLAS_FILL_MODE_LOWER, diag == CUBLAS_DIAG_NON_UNIT);
}

/// A matrix that has the given shape after `op`.
template <class T>
Footprint operandAt(const T *a, cublasOperation_t op, int rows, int columns, int lda) {
  return matrixAt(a, storedRows(op, rows, columns), storedRows(op, columns, rows), lda);
}

inline cublasStatus_t statusOfWork(bool accepted) {
  return accepted ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

/// Checks the arguments and queues `routine`, which receives them as keep() leaves them.
/// `describe` is as for submit(), and need not list the factors.
template <class Describe, class Routine, class... Arguments>
cublasStatus_t callWithKept(cublasHandle_t handle, Describe describe, Routine routine,
                            Arguments... arguments) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!(isValid(arguments) && ...))
    return CUBLAS_STATUS_INVALID_VALUE;
  if ((leavesNothingToDo(arguments) || ...))
    return CUBLAS_STATUS_SUCCESS;
  if ((isMissing(arguments) || ...))
    return CUBLAS_STATUS_INVALID_VALUE;
  return statusOfWork(
      submit(handle->stream, [describe, routine, ... kept = keep(handle, arguments)] {
        const auto withFactors = [&](Accesses &accesses) {
          (declareFactor(accesses, kept), ...);
          describe(accesses);
        };
        if (declareAccesses(withFactors))
          routine(kept...);
      }));
}

/// The same for a routine that receives them as CBLAS would.
template <class Describe, class Routine, class... Arguments>
cublasStatus_t call(cublasHandle_t handle, Describe describe, Routine routine,
                    Arguments... arguments) {
  return callWithKept(
      handle, describe, [routine](const auto &...kept) { routine(toCblas(kept)...); },
      arguments...);
}

/// Runs `work`, which writes `result`: in the stream if that is on the device, or else by waiting.
template <class Describe, class Work>
cublasStatus_t produce(cublasHandle_t handle, const void *result, size_t resultBytes,
                       const Describe &describe, const Work &work) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!result)
    return CUBLAS_STATUS_INVALID_VALUE;
  const bool onDevice = handle->scalarsOnDevice();
  const auto withResult = [=](Accesses &accesses) {
    describe(accesses);
    accesses.answer("the result", result, resultBytes, onDevice);
  };
  return statusOfWork(onDevice ? submit(handle->stream, withResult, work)
                               : finish(handle->stream, withResult, work));
}

/// A scalar that a routine takes or gives where the pointer mode says.
struct InPlaceScalar {
  const char *name;
  const void *address;
  Use use;
};

/// The same for work that reads no array, and so need not wait if its scalars are on the host.
template <size_t Count, class Work>
cublasStatus_t produceFromScalars(cublasHandle_t handle,
                                  const std::array<InPlaceScalar, Count> &scalars,
                                  size_t bytesOfEach, const Work &work) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!scalars.front().address)
    return CUBLAS_STATUS_INVALID_VALUE;
  const bool onDevice = handle->scalarsOnDevice();
  const auto describe = [=](Accesses &accesses) {
    for (const auto &[name, address, use] : scalars)
      accesses.answer(name, address, bytesOfEach, onDevice, use);
  };
  if (onDevice)
    return statusOfWork(submit(handle->stream, describe, work));
  declareAccesses(describe);
  compute(work);
  return CUBLAS_STATUS_SUCCESS;
}

/// x = alpha x. Unlike OpenBLAS's scal, it multiplies by zero too, which keeps NaN and the sign.
cublasStatus_t scaleVector(cublasHandle_t handle, int n, Elements alpha, Elements x);

} // namespace cu2cpp::blas
