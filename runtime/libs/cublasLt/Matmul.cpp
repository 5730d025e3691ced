// cublasLtMatmul: a product on OpenBLAS, then one pass over the result for the epilogue.
#include "Descriptors.h"
#include "blas/Product.h"

#include <climits>
#include <cmath>
#include <vector>

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

using Layout = cublasLtMatrixLayoutOpaque_t;
using Operation = cublasLtMatmulDescOpaque_t;

// The epilogues are sums of these and of their own simplest values.
constexpr uint32_t kBiasGradient = 16, kGeluGradient = 64, kAuxiliary = 128;

constexpr uint32_t kUsesBias =
    CUBLASLT_EPILOGUE_BIAS | kBiasGradient | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB;

bool isFp8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

cublasOperation_t flipped(cublasOperation_t op) {
  return op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/// A row-major matrix is the transpose of a column-major one.
Matrix columnMajor(const void *data, const Layout &layout, cublasOperation_t op) {
  const Matrix matrix = {
      data, layout.type, int(layout.rows), int(layout.columns), int(layout.leading), op};
  if (layout.order == CUBLASLT_ORDER_COL)
    return matrix;
  return {data, matrix.type, matrix.columns, matrix.rows, matrix.leading, flipped(op)};
}

struct Operand {
  const void *data;
  Layout layout;

  Matrix batch(int index, cublasOperation_t op = CUBLAS_OP_N) const {
    return columnMajor(Elements(data, layout.type).from(index * layout.batchStride).data, layout,
                       op);
  }
  Footprint footprint() const {
    return batch(0).footprint().batched(layout.batches, layout.batchStride);
  }
};

/// The tanh form of GELU, which is what cuBLASLt computes, and its derivative.
template <class W> struct Gelu {
  static constexpr W kLinear = W(1.5957691216057308), kCubic = kLinear * W(0.044715);
  static W gate(W x) { return 1 / (1 + std::exp(-x * (kLinear + kCubic * x * x))); }
  static W value(W x) { return x * gate(x); }
  static W slope(W x) {
    const W open = gate(x);
    return open + x * open * (1 - open) * (kLinear + 3 * kCubic * x * x);
  }
};

class Matmul {
public:
  Matmul(const Operation &operation, Operand a, Operand b, Operand c, Operand d)
      : operation_(operation), a_(a), b_(b), c_(c), d_(d) {}

  cublasStatus_t check() const {
    for (const Operand *operand : {&a_, &b_, &c_, &d_}) {
      const Layout &layout = operand->layout;
      if (std::max({layout.rows, layout.columns, uint64_t(layout.leading)}) > INT_MAX ||
          unsigned(layout.order) > CUBLASLT_ORDER_ROW)
        return CUBLAS_STATUS_NOT_SUPPORTED;
      // With a leading dimension of zero, one column of C stands for all.
      Matrix shape = operand->batch(0);
      if (operand == &c_ && shape.leading == 0)
        shape.leading = std::max(shape.rows, 1);
      if (!shape.isValid() || layout.batches != d_.layout.batches || layout.batches < 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    const Matrix a = a_.batch(0, operation_.aOp), b = b_.batch(0, operation_.bOp);
    const Layout &c = c_.layout, &d = d_.layout;
    if (!isValid(operation_.aOp) || !isValid(operation_.bOp) ||
        a.columnsAfterOp() != b.rowsAfterOp() || a.rowsAfterOp() != int(d.rows) ||
        b.columnsAfterOp() != int(d.columns) || c.rows != d.rows || c.columns != d.columns)
      return CUBLAS_STATUS_INVALID_VALUE;
    return offersTypes() && offersOrders() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
  }

  bool hasEpiloguePointers() const {
    return (!has(kUsesBias) || operation_.bias) &&
           (!has(kAuxiliary) ||
            (operation_.auxiliary && operation_.auxiliaryLeading >= int64_t(d_.layout.rows)));
  }

  /// The factors must have been declared.
  void declare(Accesses &accesses) const {
    accesses.operand("A", a_.footprint());
    accesses.operand("B", b_.footprint());
    if (accesses.useOfResult() == Use::Update)
      accesses.reads("C", c_.footprint());
    accesses.writes("D", d_.footprint());
    for (const float *scale :
         {operation_.aScale, operation_.bScale, operation_.cScale, operation_.dScale})
      accesses.addIfGiven("a scale", Use::Read, vectorAt(scale, 1));
    accesses.addIfGiven("the maximum", Use::Write, vectorAt(operation_.largestOutput, 1));

    const Layout &d = d_.layout;
    const long rows = long(d.rows), columns = long(d.columns);
    if (has(kUsesBias))
      accesses.add("the bias", has(CUBLASLT_EPILOGUE_BIAS) ? Use::Read : Use::Write,
                   footprintOf(bias(0), has(CUBLASLT_EPILOGUE_BGRADB) ? columns : rows)
                       .batched(d.batches, operation_.biasBatchStride));
    if (has(kAuxiliary))
      accesses.add("the auxiliary matrix", has(kGeluGradient) ? Use::Read : Use::Write,
                   Footprint{operation_.auxiliary, elementBytes(typeOr(operation_.auxiliaryType)),
                             rows, columns, operation_.auxiliaryLeading}
                       .batched(d.batches, operation_.auxiliaryBatchStride));
  }

  void run(Number alpha, Number beta) const {
    const auto scale = [](const float *factor) { return factor ? double(*factor) : 1; };
    alpha *= scale(operation_.aScale) * scale(operation_.bScale);
    beta *= scale(operation_.cScale);
    const double outputs = double(d_.layout.rows) * double(d_.layout.columns);
    if (operation_.largestOutput)
      *operation_.largestOutput = 0;
    // Batches that share one maximum must not run side by side.
    const double cost = operation_.largestOutput
                            ? HUGE_VAL
                            : outputs * a_.batch(0, operation_.aOp).columnsAfterOp();
    withArithmetic(operation_.scaleType, [&]<class W>(W) {
      forBatches(outputs > 0 ? d_.layout.batches : 0, cost,
                 [&](int batch) { runOne(batch, valueAs<W>(alpha), valueAs<W>(beta)); });
    });
  }

private:
  bool has(uint32_t flags) const { return operation_.epilogue & flags; }

  bool offersTypes() const {
    const cudaDataType a = a_.layout.type, b = b_.layout.type, c = c_.layout.type,
                       d = d_.layout.type;
    if (isFp8(a) && isFp8(b))
      return operation_.scaleType == CUDA_R_32F && (c == d || isFp8(d)) &&
             scaleTypeOf(operation_.computeType, c, c) == CUDA_R_32F;
    if (a != b || c != d)
      return false;
    if (a == CUDA_R_8I && d == a)
      return operation_.scaleType == CUDA_R_32F &&
             scaleTypeOf(operation_.computeType, a, CUDA_R_32I);
    return scaleTypeOf(operation_.computeType, a, d) == operation_.scaleType;
  }

  bool offersOrders() const {
    const bool complex = isComplex(d_.layout.type),
               rowMajor = d_.layout.order == CUBLASLT_ORDER_ROW;
    const auto conjugatesAlone = [&](const Operand &operand, cublasOperation_t op) {
      return complex && op == CUBLAS_OP_C &&
             (rowMajor || operand.layout.order == CUBLASLT_ORDER_ROW);
    };
    if (has(CUBLASLT_EPILOGUE_BGRADB) && operation_.bOp == CUBLAS_OP_N)
      return false; // As on a GPU.
    return c_.layout.order == d_.layout.order && !conjugatesAlone(a_, operation_.aOp) &&
           !conjugatesAlone(b_, operation_.bOp) &&
           (operation_.epilogue == CUBLASLT_EPILOGUE_DEFAULT || !(complex || rowMajor));
  }

  /// The type of the bias or of the auxiliary matrix.
  cudaDataType typeOr(int32_t chosen) const {
    if (chosen >= 0)
      return cudaDataType(chosen);
    const cudaDataType d = d_.layout.type;
    if (isFp8(a_.layout.type))
      return c_.layout.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return d == CUDA_R_8I ? CUDA_R_32F : d;
  }

  Elements bias(int batch) const {
    return Elements(operation_.bias, typeOr(operation_.biasType))
        .from(batch * operation_.biasBatchStride);
  }

  template <class W> void runOne(int batch, W alpha, W beta) const {
    Matrix a = a_.batch(batch, operation_.aOp), b = b_.batch(batch, operation_.bOp);
    const Matrix d = d_.batch(batch);
    if (d_.layout.order == CUBLASLT_ORDER_ROW) {
      std::swap(a, b);
      a.op = flipped(a.op), b.op = flipped(b.op);
    }
    const Working<W> result(d);
    if (beta != W())
      result.load(c_.batch(batch));
    multiply(alpha, a, b, beta, result);
    if constexpr (!kIsComplex<W>) {
      if (has(CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_RELU | CUBLASLT_EPILOGUE_GELU |
              kGeluGradient))
        activate(batch, d, result);
      if (has(kBiasGradient))
        sumAcross<W>({result.column(0), kDataType<W>, d.rows, d.columns, result.leading()}, true,
                     bias(batch));
      if (has(CUBLASLT_EPILOGUE_BGRADA))
        sumAcross<W>(a, a.op == CUBLAS_OP_N, bias(batch));
      if (has(CUBLASLT_EPILOGUE_BGRADB))
        sumAcross<W>(b, b.op != CUBLAS_OP_N, bias(batch));
      if (operation_.largestOutput || operation_.dScale)
        measureAndScale(d, result);
    }
    result.store();
  }

  template <class W> void activate(int batch, const Matrix &d, const Working<W> &result) const {
    std::vector<W> offsets(d.rows);
    if (has(CUBLASLT_EPILOGUE_BIAS))
      bias(batch).read(offsets.data(), d.rows);
    const Elements auxiliary = Elements(operation_.auxiliary, typeOr(operation_.auxiliaryType))
                                   .from(batch * operation_.auxiliaryBatchStride);
    d.forColumns([&](size_t index) {
      W *begin = result.column(index), *end = begin + d.rows;
      const Elements kept = auxiliary.from(ptrdiff_t(index) * operation_.auxiliaryLeading);
      std::transform(begin, end, offsets.begin(), begin, std::plus());
      if (has(kGeluGradient)) {
        std::vector<W> inputs(d.rows);
        kept.read(inputs.data(), d.rows);
        std::transform(begin, end, inputs.begin(), begin,
                       [](W y, W x) { return y * Gelu<W>::slope(x); });
      } else if (has(kAuxiliary)) {
        kept.write(begin, d.rows);
      }
      if (has(CUBLASLT_EPILOGUE_GELU))
        std::transform(begin, end, begin, Gelu<W>::value);
      if (has(CUBLASLT_EPILOGUE_RELU))
        std::transform(begin, end, begin, [](W x) { return x > 0 ? x : W(); });
    });
  }

  /// Writes the sum of each stored row if `ofRows`, or else of each stored column.
  template <class W> static void sumAcross(Matrix matrix, bool ofRows, Elements out) {
    matrix.op = ofRows ? CUBLAS_OP_N : CUBLAS_OP_T;
    const int length = matrix.columnsAfterOp(), count = matrix.rowsAfterOp();
    const std::vector<W> ones(length, 1);
    const Working<W> sums({out.data, out.type, count, 1, std::max(count, 1)});
    multiply<W>(1, matrix, {ones.data(), kDataType<W>, length, 1, std::max(length, 1)}, 0, sums);
    sums.store();
  }

  template <class W> void measureAndScale(const Matrix &d, const Working<W> &result) const {
    for (int index = 0; index < d.columns; ++index) {
      W *column = result.column(index);
      if (float *largest = operation_.largestOutput)
        *largest = std::max(
            *largest,
            float(std::abs(column[pick<W>(cblas_isamax, cblas_idamax, 0, 0)(d.rows, column, 1)])));
      if (operation_.dScale && isFp8(d.type))
        CU2CPP_CBLAS(W, scal)(d.rows, *operation_.dScale, column, 1);
    }
  }

  Operation operation_;
  Operand a_, b_, c_, d_;
};

} // namespace

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                               cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
                               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
                               cublasLtMatmulPreference_t preference, int requested,
                               cublasLtMatmulHeuristicResult_t results[], int *returned) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  cLayout = cLayout ? cLayout : dLayout;
  if (!operation || !aLayout || !bLayout || !cLayout || !dLayout || !preference || requested <= 0 ||
      !results || !returned)
    return CUBLAS_STATUS_INVALID_VALUE;
  results[0] = {};
  results[0].state = Matmul(*operation, {nullptr, *aLayout}, {nullptr, *bLayout},
                            {nullptr, *cLayout}, {nullptr, *dLayout})
                         .check();
  *returned = results[0].state == CUBLAS_STATUS_SUCCESS;
  return results[0].state;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t aLayout,
                              const void *b, cublasLtMatrixLayout_t bLayout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t cLayout, void *d,
                              cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t *, void *,
                              size_t, cudaStream_t stream) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  cLayout = cLayout ? cLayout : dLayout;
  if (!operation || !alpha || !beta || !aLayout || !bLayout || !cLayout || !dLayout)
    return CUBLAS_STATUS_INVALID_VALUE;
  const Matmul matmul(*operation, {a, *aLayout}, {b, *bLayout}, {c, *cLayout}, {d, *dLayout});
  if (const cublasStatus_t status = matmul.check())
    return status;
  if (!matmul.hasEpiloguePointers() ||
      unsigned(operation->pointerMode) > CUBLASLT_POINTER_MODE_DEVICE)
    return CUBLAS_STATUS_INVALID_VALUE;
  const bool onDevice = operation->pointerMode == CUBLASLT_POINTER_MODE_DEVICE;
  const Scalar ofProduct(alpha, operation->scaleType, onDevice),
      ofC(beta, operation->scaleType, onDevice);
  if (!c && !onDevice && !ofC.isKnownToBe(0))
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto describe = [=](Accesses &accesses) {
    accesses.factor(ofProduct);
    accesses.factor(ofC);
    matmul.declare(accesses);
  };
  const bool queued = submit(stream, describe, [=] { matmul.run(ofProduct.value(), ofC.value()); });
  return queued ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
