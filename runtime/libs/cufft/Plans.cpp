// cuFFT's entry points: the table of plans, and the checks of their arguments.
#include "Plans.h"
#include "Callbacks.h"
#include "Transform.h"
#include "common/Work.h"

#include <cufftXt.h>

#include <map>
#include <mutex>
#include <optional>

using namespace cu2cpp::fft;

namespace {

struct Plan {
  Shape shape{};
  std::optional<Layout> input, output; ///< None for packed data.
  Callback load, store;
  cudaStream_t stream = nullptr;
  std::shared_ptr<Transform>
      transform; ///< Null until the plan is made. Queued work keeps it alive.
};

struct Table {
  std::mutex mutex;
  std::map<cufftHandle, Plan> plans;
  cufftHandle last = 0;
};

Table &table() {
  static auto *const kTable = new Table; // Destructors of a program's globals may destroy plans.
  return *kTable;
}

Plan *find(cufftHandle handle) {
  const std::lock_guard lock(table().mutex);
  const auto found = table().plans.find(handle);
  return found == table().plans.end() ? nullptr : &found->second;
}

bool isValid(cufftType type) {
  return type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R || type == CUFFT_Z2Z ||
         type == CUFFT_D2Z || type == CUFFT_Z2D;
}

template <class Int> Extents extents(int rank, const Int *sizes) {
  Extents result = {1, 1, 1};
  std::copy_n(sizes, rank, result.end() - rank);
  return result;
}

template <class Int>
cufftResult make(cufftHandle handle, CU2CPP_FFT_LAYOUT(Int), size_t *workBytes) {
  constexpr double kMostElements = 0x1p40;
  const cu2cpp::DefaultFloatEnvironment environment; // For the plan's tables of factors.
  Plan *plan = find(handle);
  if (!plan || plan->transform)
    return CUFFT_INVALID_PLAN;
  if (!n || rank < 1 || rank > 3)
    return CUFFT_INVALID_VALUE;
  if (!isValid(type))
    return CUFFT_INVALID_TYPE;
  if (batch < 1 || *std::min_element(n, n + rank) < 1)
    return CUFFT_INVALID_SIZE;
  const bool embedded = inembed || onembed;
  if (embedded && (!inembed || !onembed || std::min({istride, ostride, idist, odist}) < 1))
    return CUFFT_INVALID_VALUE;
  const Shape shape = {extents(rank, n), size_t(batch), type};
  if (double(batch) * double(shape.n[0]) * double(shape.n[1]) * double(shape.n[2]) > kMostElements)
    return CUFFT_ALLOC_FAILED;
  try {
    plan->transform = makeTransform(shape);
  } catch (const std::bad_alloc &) {
    return CUFFT_ALLOC_FAILED;
  }
  plan->shape = shape;
  if (embedded) {
    plan->input = {extents(rank, inembed), size_t(istride), size_t(idist)};
    plan->output = {extents(rank, onembed), size_t(ostride), size_t(odist)};
  }
  if (workBytes)
    *workBytes = 0;
  return CUFFT_SUCCESS;
}

/// Creates a plan, and keeps it only if `makePlan` succeeds.
template <class Make> cufftResult createAnd(cufftHandle *handle, const Make &makePlan) {
  if (const cufftResult result = cufftCreate(handle))
    return result;
  const cufftResult result = makePlan(*handle);
  if (result != CUFFT_SUCCESS)
    cufftDestroy(*handle);
  return result;
}

cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int direction) {
  const Plan *plan = find(handle);
  if (plan && plan->transform && plan->shape.type != type)
    return CUFFT_INVALID_VALUE;
  return cufftXtExec(handle, in, out, direction);
}

void declareSide(cu2cpp::Accesses &accesses, const char *name, cu2cpp::Use use, const Shape &shape,
                 const Side &side, bool real) {
  const size_t bytes = shape.elementBytes(real);
  const Layout &layout = side.layout;
  const size_t rowStep = layout.embedding[2] * layout.stride;
  const cu2cpp::Footprint plane = {side.data, bytes, 1, long(real ? shape.n[2] : shape.bins()),
                                   long(layout.stride)};
  for (size_t row = 0; row < shape.rows(); row += shape.n[1])
    accesses.add(name, use,
                 plane.at(static_cast<char *>(side.data) + shape.rowOffset(layout, row) * bytes)
                     .batched(long(shape.n[1]), long(rowStep)));
}

} // namespace

cufftResult cu2cpp::fft::checkHandle(cufftHandle handle) {
  return find(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftCreate(cufftHandle *plan) {
  if (!plan)
    return CUFFT_INVALID_VALUE;
  if (!cu2cpp::hasDevice())
    return CUFFT_INTERNAL_ERROR;
  const std::lock_guard lock(table().mutex);
  *plan = ++table().last;
  table().plans[*plan] = {};
  return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle plan) {
  const std::lock_guard lock(table().mutex);
  return table().plans.erase(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftMakePlanMany(cufftHandle plan, CU2CPP_FFT_LAYOUT(int), size_t *workBytes) {
  return make(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch,
              workBytes);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, CU2CPP_FFT_LAYOUT(long long), size_t *workBytes) {
  return make(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch,
              workBytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t *workBytes,
                                cudaDataType executionType) {
  const bool isDouble = executionType == CUDA_C_64F;
  if (!isDouble && executionType != CUDA_C_32F) {
    cu2cpp::reportUnsupported("a cuFFT execution type other than CUDA_C_32F and CUDA_C_64F");
    return CUFFT_NOT_SUPPORTED;
  }
  const cudaDataType real = isDouble ? CUDA_R_64F : CUDA_R_32F;
  cufftType type{};
  if (inputType == executionType && outputType == executionType)
    type = isDouble ? CUFFT_Z2Z : CUFFT_C2C;
  else if (inputType == real && outputType == executionType)
    type = isDouble ? CUFFT_D2Z : CUFFT_R2C;
  else if (inputType == executionType && outputType == real)
    type = isDouble ? CUFFT_Z2D : CUFFT_C2R;
  return make(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch,
              workBytes);
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch,
                            size_t *workBytes) {
  return cufftMakePlanMany(plan, 1, &nx, nullptr, 1, 0, nullptr, 1, 0, type, batch, workBytes);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *workBytes) {
  return cufftMakePlanMany(plan, 2, std::array{nx, ny}.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                           1, workBytes);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t *workBytes) {
  return cufftMakePlanMany(plan, 3, std::array{nx, ny, nz}.data(), nullptr, 1, 0, nullptr, 1, 0,
                           type, 1, workBytes);
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch) {
  return createAnd(
      plan, [&](cufftHandle made) { return cufftMakePlan1d(made, nx, type, batch, nullptr); });
}

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type) {
  return createAnd(plan,
                   [&](cufftHandle made) { return cufftMakePlan2d(made, nx, ny, type, nullptr); });
}

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type) {
  return createAnd(
      plan, [&](cufftHandle made) { return cufftMakePlan3d(made, nx, ny, nz, type, nullptr); });
}

cufftResult cufftPlanMany(cufftHandle *plan, CU2CPP_FFT_LAYOUT(int)) {
  return createAnd(plan, [&](cufftHandle made) {
    return make(made, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch,
                nullptr);
  });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  Plan *found = find(plan);
  if (!found)
    return CUFFT_INVALID_PLAN;
  found->stream = stream;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version) {
  if (!version)
    return CUFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetSize(cufftHandle plan, size_t *workBytes) {
  if (const Plan *found = find(plan); !found || !found->transform)
    return CUFFT_INVALID_PLAN;
  if (!workBytes)
    return CUFFT_INVALID_VALUE;
  *workBytes = 0;
  return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int) { return checkHandle(plan); }

cufftResult cufftSetWorkArea(cufftHandle plan, void *) { return checkHandle(plan); }

cufftResult cufftXtSetCallback(cufftHandle plan, void **routine, cufftXtCallbackType type,
                               void **info) {
  Plan *found = find(plan);
  if (!found || !found->transform)
    return CUFFT_INVALID_PLAN;
  const Shape &shape = found->shape;
  const bool stores = type >= CUFFT_CB_ST_COMPLEX,
             real = stores ? shape.realOutput() : shape.realInput();
  const int fitting =
      (stores ? CUFFT_CB_ST_COMPLEX : 0) + (real ? CUFFT_CB_LD_REAL : 0) + shape.isDouble();
  if (type != fitting)
    return CUFFT_INVALID_TYPE;
  if (!routine)
    return CUFFT_INVALID_VALUE;
  (stores ? found->store : found->load) = {*routine, info ? *info : nullptr};
  return CUFFT_SUCCESS;
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type) {
  void *none = nullptr;
  return cufftXtSetCallback(plan, &none, type, nullptr);
}

cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction) {
  const Plan *found = find(plan);
  if (!found || !found->transform)
    return CUFFT_INVALID_PLAN;
  const Shape &shape = found->shape;
  if (shape.realInput() || shape.realOutput())
    direction = shape.realInput() ? CUFFT_FORWARD : CUFFT_INVERSE;
  if (!in || !out || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE))
    return CUFFT_INVALID_VALUE;
  // A GPU reads and writes real data in pairs too, unless a stride parts them.
  const auto isAligned = [&](const void *data, const std::optional<Layout> &layout, bool real) {
    const bool single = real && layout && layout->stride != 1;
    return reinterpret_cast<uintptr_t>(data) % shape.elementBytes(single) == 0;
  };
  if (!isAligned(in, found->input, shape.realInput()) ||
      !isAligned(out, found->output, shape.realOutput()))
    return CUFFT_INVALID_VALUE;
  Side input = {in, found->input.value_or(shape.packedLayout(shape.realInput(), in == out))};
  Side output = {out, found->output.value_or(shape.packedLayout(shape.realOutput(), in == out))};
  // A GPU cannot capture this. It waits for the stream, which fails and ends the capture.
  if (cudaStreamCaptureStatus capture{};
      found->load.routine && in != out &&
      cudaStreamIsCapturing(found->stream, &capture) == cudaSuccess &&
      capture != cudaStreamCaptureStatusNone && cudaStreamSynchronize(found->stream) != cudaSuccess)
    return CUFFT_EXEC_FAILED;
  CallbackStages stages(shape, found->stream);
  if (!stages.prepare(found->load, input, found->store, output))
    return CUFFT_ALLOC_FAILED;
  const auto work = [=, transform = found->transform] {
    transform->run(input, output, direction == CUFFT_INVERSE);
  };
  // A side with a callback is a copy of ours by now, and the callback's own accesses are checked.
  const auto describe = [=](cu2cpp::Accesses &accesses) {
    if (input.data == in)
      declareSide(accesses, "the input", cu2cpp::Use::Read, shape, input, shape.realInput());
    if (output.data == out)
      declareSide(accesses, "the output", cu2cpp::Use::Write, shape, output, shape.realOutput());
  };
  return cu2cpp::submit(found->stream, describe, work) && stages.finish() ? CUFFT_SUCCESS
                                                                          : CUFFT_EXEC_FAILED;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction) {
  return execute(plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out) {
  return execute(plan, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out) {
  return execute(plan, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
  return execute(plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out) {
  return execute(plan, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out) {
  return execute(plan, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}
