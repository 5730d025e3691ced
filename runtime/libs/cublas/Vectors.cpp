// Level 1 with element types as arguments. Vectors are taken in pieces, on several threads; sums
// of pieces are added in double, since a GPU's tree of additions loses less than one long chain.
#include "Operands.h"

#include <cmath>
#include <numeric>
#include <span>
#include <vector>

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

constexpr int kPiece = 2048, kPiecesPerTask = 16;

/// With a negative step, a BLAS vector starts at its far end.
Elements elementsAt(const void *data, cudaDataType type, int n, int increment) {
  return Elements(data, type, increment).from(increment < 0 && n > 0 ? 1 - n : 0);
}

/// One piece of a vector as consecutive W: in place if it is so already.
template <class W> class Piece {
public:
  Piece(Elements vector, size_t first, int count)
      : stored_(vector.from(ptrdiff_t(first))), count_(count) {
    if (!inPlace())
      stored_.read(copy_.data(), count);
  }
  W *data() { return inPlace() ? static_cast<W *>(stored_.data) : copy_.data(); }
  void store() const {
    if (!inPlace())
      stored_.write(copy_.data(), count_);
  }

private:
  bool inPlace() const { return stored_.type == kDataType<W> && stored_.step == 1; }

  Elements stored_;
  int count_;
  std::array<W, kPiece> copy_;
};

size_t pieceCount(int n) { return (size_t(std::max(n, 0)) + kPiece - 1) / kPiece; }

/// Calls `work(zero, first, count)` for each piece; `zero` has the type to do arithmetic in.
template <class Work> void forPieces(int n, cudaDataType type, const Work &work) {
  withArithmetic(type, [&](auto zero) {
    forRanges(pieceCount(n), kPiecesPerTask, [&](size_t begin, size_t end) {
      for (size_t first = begin * kPiece; first < end * kPiece; first += kPiece)
        work(zero, first, std::min(kPiece, n - int(first)));
    });
  });
}

/// What `work` returns for each piece, in order, so that no result depends on the thread count.
template <class Work> std::vector<Number> mapPieces(int n, cudaDataType type, const Work &work) {
  std::vector<Number> results(pieceCount(n));
  forPieces(n, type, [&](auto zero, size_t first, int count) {
    results[first / kPiece] = work(zero, first, count);
  });
  return results;
}

bool canExecute(cudaDataType stored, cudaDataType execution) {
  if (stored == CUDA_R_16F || stored == CUDA_R_16BF)
    return execution == CUDA_R_32F;
  return stored == execution && (stored == CUDA_R_32F || stored == CUDA_R_64F || isComplex(stored));
}

cudaDataType realPart(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

cublasStatus_t dot(cublasHandle_t handle, bool conjugates, int n, Elements x, Elements y,
                   Elements result, cudaDataType execution) {
  if (x.type != y.type || x.type != result.type || !canExecute(x.type, execution))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const auto work = [=] {
    const auto sums = mapPieces(n, x.type, [&]<class W>(W sum, size_t first, int count) {
      Piece<W> left(x, first, count), right(y, first, count);
      const auto routine = conjugates
                               ? pick<W>(cblas_sdot, cblas_ddot, cblas_cdotc_sub, cblas_zdotc_sub)
                               : pick<W>(cblas_sdot, cblas_ddot, cblas_cdotu_sub, cblas_zdotu_sub);
      if constexpr (kIsComplex<W>)
        routine(count, left.data(), 1, right.data(), 1, &sum);
      else
        sum = routine(count, left.data(), 1, right.data(), 1);
      return sum;
    });
    const Number total = std::accumulate(sums.begin(), sums.end(), Number());
    result.write(&total, 1);
  };
  const size_t bytes = elementBytes(result.type);
  if (n <= 0)
    return produceFromScalars<1>(handle, {{{"the result", result.data, Use::Write}}}, bytes, work);
  return produce(handle, result.data, bytes,
                 usesVectors(Use::Read, footprintOf(x, n), Use::Read, footprintOf(y, n)), work);
}

/// Queues `update(alpha, first, count)` for each piece.
template <class Update>
cublasStatus_t updatePieces(cublasHandle_t handle, int n, Elements alpha, cudaDataType stored,
                            const Operands &operands, Update update) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (n <= 0)
    return CUBLAS_STATUS_SUCCESS;
  if (!alpha.data)
    return CUBLAS_STATUS_INVALID_VALUE;
  const Scalar scale(alpha.data, alpha.type, handle->scalarsOnDevice());
  const auto describe = [=](Accesses &accesses) {
    accesses.factor(scale);
    operands(accesses);
  };
  return statusOfWork(submit(handle->stream, describe, [=] {
    const Number value = scale.value();
    forPieces(n, stored, [&]<class W>(W, size_t first, int count) {
      update(valueAs<W>(value), first, count);
    });
  }));
}

} // namespace

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                           int incx, const void *y, cudaDataType yType, int incy, void *result,
                           cudaDataType resultType, cudaDataType executionType) {
  return dot(handle, false, n, elementsAt(x, xType, n, incx), elementsAt(y, yType, n, incy),
             {result, resultType}, executionType);
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, const void *y, cudaDataType yType, int incy, void *result,
                            cudaDataType resultType, cudaDataType executionType) {
  return dot(handle, true, n, elementsAt(x, xType, n, incx), elementsAt(y, yType, n, incy),
             {result, resultType}, executionType);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType executionType) {
  if (resultType != realPart(xType) || !canExecute(realPart(xType), realPart(executionType)))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const auto describe = readsVector(footprintOf({x, xType, incx}, incx > 0 ? n : 0));
  return produce(handle, result, elementBytes(resultType), describe, [=] {
    const auto norms = mapPieces(incx > 0 ? n : 0, xType, [&]<class W>(W, size_t first, int count) {
      return pick<W>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2,
                     cblas_dznrm2)(count, Piece<W>({x, xType, incx}, first, count).data(), 1);
    });
    const double norm = cblas_dznrm2(int(norms.size()), norms.data(), 1);
    Elements(result, resultType).write(&norm, 1);
  });
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            const void *x, cudaDataType xType, int incx, void *y,
                            cudaDataType yType, int incy, cudaDataType executionType) {
  if (xType != yType || alphaType != executionType || !canExecute(xType, executionType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const Operands operands = {{{{"x", footprintOf(elementsAt(x, xType, n, incx), n)}, {}}},
                             {"y", footprintOf(elementsAt(y, yType, n, incy), n)}};
  return updatePieces(handle, n, {alpha, alphaType}, xType, operands,
                      [=]<class W>(W scale, size_t first, int count) {
                        Piece<W> in(elementsAt(x, xType, n, incx), first, count),
                            out(elementsAt(y, yType, n, incy), first, count);
                        CU2CPP_CBLAS(W, axpy)(count, byConvention(scale), in.data(), 1, out.data(),
                                              1);
                        out.store();
                      });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            void *x, cudaDataType xType, int incx, cudaDataType executionType) {
  if (alphaType != executionType || !canExecute(xType, executionType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return scaleVector(handle, n, {alpha, alphaType}, {x, xType, incx});
}

cublasStatus_t blas::scaleVector(cublasHandle_t handle, int n, Elements alpha, Elements x) {
  // Even a factor of zero keeps a NaN, so the old values always count.
  const Operands describe = {{}, {"x", footprintOf(x, n)}};
  return updatePieces(handle, x.step > 0 ? n : 0, alpha, x.type, describe,
                      [=]<class W>(W scale, size_t first, int count) {
                        Piece<W> piece(x, first, count);
                        for (W &element : std::span(piece.data(), count))
                          element *= scale;
                        piece.store();
                      });
}
