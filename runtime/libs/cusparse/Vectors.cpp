// Operations between a sparse vector and a dense one.
#include "Operands.h"

using namespace cu2cpp;
using namespace cu2cpp::sparse;

namespace {

cusparseStatus_t check(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                       cusparseConstDnVecDescr_t y) {
  if (!handle || !x || !y || x->size > y->rows)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return x->values.type == y->type ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_NOT_SUPPORTED;
}

void declareSparse(Accesses &accesses, const cusparseSpVecDescr &x, Use ofValues) {
  accesses.reads("the indices of x", x.indices.footprint(x.nnz));
  accesses.add("the values of x", ofValues, footprintOf(x.values, x.nnz));
}

/// The elements of `y` at the indices of `x`.
void declareIndexed(Accesses &accesses, const cusparseSpVecDescr &x, const cusparseDnVecDescr &y,
                    Use use) {
  for (int k = 0; k < x.nnz && accesses.areSafe(); ++k)
    accesses.add("y", use, footprintOf(y.at(x.indices[k], 0), 1));
}

cusparseStatus_t move(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                      cusparseConstDnVecDescr_t y, bool gathers) {
  if (const cusparseStatus_t status = check(handle, x, y))
    return status;
  const auto describe = [=, x = *x, y = *y](Accesses &accesses) {
    declareSparse(accesses, x, gathers ? Use::Write : Use::Read);
    declareIndexed(accesses, x, y, gathers ? Use::Read : Use::Write);
  };
  return queue(handle, {}, describe, [=, x = *x, y = *y] {
    const size_t bytes = elementBytes(y.type);
    auto *const packed = static_cast<char *>(x.values.data), *const spread = static_cast<char *>(
                                                                 y.column(0).data);
    for (int k = 0; k < x.nnz; ++k) {
      char *const entry = packed + k * bytes, *const element = spread + x.indices[k] * bytes;
      std::memcpy(gathers ? entry : element, gathers ? element : entry, bytes);
    }
  });
}

template <class W> std::vector<W> valuesOf(const cusparseSpVecDescr &x) {
  std::vector<W> result(x.nnz);
  x.values.read(result.data(), result.size());
  return result;
}

cusparseStatus_t checkDot(CU2CPP_SPVV, const void *result, cudaDataType computeType) {
  if (const cusparseStatus_t status =
          result && isValid(op) ? check(handle, x, y) : CUSPARSE_STATUS_INVALID_VALUE)
    return status;
  return checkTypes(computeType, {y->type});
}

} // namespace

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x) {
  return move(handle, x, y, true);
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y) {
  return move(handle, x, y, false);
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
                               cusparseConstSpVecDescr_t x, const void *beta,
                               cusparseDnVecDescr_t y) {
  if (const cusparseStatus_t status =
          alpha && beta ? check(handle, x, y) : CUSPARSE_STATUS_INVALID_VALUE)
    return status;
  const cudaDataType type = elementBytes(y->type) < sizeof(float) ? CUDA_R_32F : y->type;
  const Scalar ofX = handle->scalar(alpha, type), ofY = handle->scalar(beta, type);
  const auto describe = [=, x = *x, y = *y](Accesses &accesses) {
    accesses.factor(ofX);
    accesses.factor(ofY);
    declareSparse(accesses, x, Use::Read);
    accesses.result("y", y.footprint());
  };
  return queue(handle, {}, describe, [=, x = *x, y = *y] {
    withArithmetic(type, [&]<class W>(W zero) {
      const W xScale = valueAs<W>(ofX.value()), yScale = valueAs<W>(ofY.value());
      const Dense<W> out(y, true);
      for (int i = 0; i < y.rows; ++i)
        out(i, 0) = yScale == zero ? zero : yScale * out(i, 0);
      const std::vector<W> entries = valuesOf<W>(x);
      for (int k = 0; k < x.nnz && xScale != zero; ++k)
        out(x.indices[k], 0) += xScale * entries[k];
      out.store();
    });
  });
}

cusparseStatus_t cusparseSpVV_bufferSize(CU2CPP_SPVV, const void *result, cudaDataType computeType,
                                         size_t *bytes) {
  return answerSize(checkDot(handle, op, x, y, result, computeType), bytes);
}

cusparseStatus_t cusparseSpVV(CU2CPP_SPVV, void *result, cudaDataType computeType, void *) {
  if (const cusparseStatus_t status = checkDot(handle, op, x, y, result, computeType))
    return status;
  const auto describe = [x = *x, y = *y](Accesses &accesses) {
    declareSparse(accesses, x, Use::Read);
    declareIndexed(accesses, x, y, Use::Read);
  };
  return produce(handle, result, elementBytes(computeType), describe, [=, x = *x, y = *y] {
    const std::vector<Number> entries = valuesOf<Number>(x);
    Number sum;
    for (int k = 0; k < x.nnz; ++k)
      sum += (op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? std::conj(entries[k]) : entries[k]) *
             y.at(x.indices[k], 0).first();
    Elements(result, computeType).write(&sum, 1);
  });
}
