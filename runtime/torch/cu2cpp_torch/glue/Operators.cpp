// Registers the CUDA kernels of PyTorch's own operators, and is where Python starts this library.
//
// They are registered one by one. A fallback for all operators would rank below composite kernels,
// and would run an extension's CPU kernel where its CUDA one is missing.
#include "Allocators.h"
#include "Checking.h"
#include "HostKernel.h"

#include <ATen/EmptyTensor.h>
#include <ATen/cuda/EmptyTensor.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/histc.h>
#include <ATen/ops/ones_like.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <set>

namespace at::detail {

TensorBase empty_cuda(IntArrayRef sizes, ScalarType type, std::optional<Device> device,
                      std::optional<MemoryFormat> format) {
  const c10::cuda::OptionalCUDAGuard guard(device);
  return empty_generic(sizes, cu2cpp::pytorch::deviceAllocator(), DispatchKeySet(DispatchKey::CUDA),
                       type, format);
}

TensorBase empty_strided_cuda(IntArrayRef sizes, IntArrayRef strides, ScalarType type,
                              std::optional<Device> device) {
  const c10::cuda::OptionalCUDAGuard guard(device);
  return empty_strided_generic(sizes, strides, cu2cpp::pytorch::deviceAllocator(),
                               DispatchKeySet(DispatchKey::CUDA), type);
}

} // namespace at::detail

namespace cu2cpp::pytorch {
namespace {

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                 std::optional<c10::Layout>, std::optional<c10::Device> device,
                 std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return at::detail::empty_cuda(sizes, c10::dtype_or_default(type), device, format);
}

at::Tensor emptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                        std::optional<c10::ScalarType> type, std::optional<c10::Layout>,
                        std::optional<c10::Device> device, std::optional<bool> pinned) {
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return at::detail::empty_strided_cuda(sizes, strides, c10::dtype_or_default(type), device);
}

/// It takes no generator, so its CPU kernel would draw from the host's.
std::tuple<at::Tensor, at::Tensor> dropout(const at::Tensor &input, double p,
                                           std::optional<bool> training) {
  const at::TensorOptions bits = input.options().dtype(c10::kBool);
  if (!training.value_or(true))
    return {input.clone(), at::ones_like(input, bits)};
  const at::Tensor kept = at::empty_like(input, bits).bernoulli_(1 - p);
  return {input.mul(kept).mul_(p == 1 ? 0 : 1 / (1 - p)), kept};
}

/// A GPU's kernel takes integers too.
at::Tensor histogram(const at::Tensor &input, int64_t bins, const at::Scalar &least,
                     const at::Scalar &most) {
  const at::Tensor values = input.is_floating_point() ? input : input.to(c10::kDouble);
  at::Tensor counts = values.new_empty({0});
  return at::histc_out(counts, values, bins, least, most).to(input.scalar_type());
}

void recordStream(at::Tensor &tensor, c10::Stream stream) {
  c10::cuda::CUDACachingAllocator::recordStream(tensor.storage().data_ptr(),
                                                c10::cuda::CUDAStream(stream));
}

/// A view touches no element, so its CPU kernel serves any device.
void makeView(const c10::OperatorHandle &op, c10::Stack *stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

bool isView(const c10::FunctionSchema &schema) {
  const c10::AliasInfo *alias =
      schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
  return alias && !alias->isWrite();
}

void registerKernels() {
  // Never destroyed: taking the kernels out again would only slow the exit down.
  auto &library =
      *new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::CUDA, __FILE__, __LINE__);
  library.impl("empty.memory_format", TORCH_FN(empty));
  library.impl("empty_strided", TORCH_FN(emptyStrided));
  library.impl("native_dropout", TORCH_FN(dropout));
  library.impl("histc", TORCH_FN(histogram));
  library.impl("record_stream", TORCH_FN(recordStream));

  // These have one kernel for all devices, which then picks code that was never compiled.
  const std::set<std::string> runWhole{"aten::copy_", "aten::convolution", "aten::_convolution",
                                       "aten::convolution_backward"};
  c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
  for (const c10::OperatorName &name : dispatcher.getAllOpNames()) {
    const auto op = dispatcher.findSchema(name);
    if (!op || name.getNamespace() != "aten" ||
        op->hasKernelForDispatchKey(c10::DispatchKey::CUDA) ||
        !(op->hasKernelForDispatchKey(c10::DispatchKey::CPU) ||
          (runWhole.contains(name.name) && name.overload_name.empty())))
      continue;
    library.impl(c10::toString(name).c_str(),
                 isView(op->schema()) ? torch::CppFunction::makeFromBoxedFunction<&makeView>()
                                      : torch::CppFunction::makeFromBoxedFunctor(
                                            std::make_unique<HostKernel>(op->schema())));
  }
}

} // namespace

extern "C" void cu2cppInstallDevice() {
  installAllocators();
  registerKernels();
  if (isChecking())
    startChecking();
}

} // namespace cu2cpp::pytorch
