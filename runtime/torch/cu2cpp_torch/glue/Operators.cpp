// Registers the CUDA kernels of PyTorch's own operators, and is where Python starts this library.
//
// They are registered one by one. A fallback for all operators would rank below composite kernels,
// and would run an extension's CPU kernel where its CUDA one is missing.
#include "Allocators.h"
#include "Checking.h"
#include "Distributed.h"
#include "HostKernel.h"

#include <ATen/Context.h>
#include <ATen/cuda/EmptyTensor.h>
#include <ATen/native/TensorFactories.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/histc.h>
#include <ATen/ops/ones_like.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <torch/library.h>

#include <set>

namespace cu2cpp::pytorch {
namespace {

at::Tensor fillIfDeterministic(at::Tensor tensor) {
  const at::Context &context = at::globalContext();
  if (context.deterministicAlgorithms() && context.deterministicFillUninitializedMemory())
    at::native::fill_empty_deterministic_(tensor);
  return tensor;
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                 std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                 std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  return fillIfDeterministic(at::detail::empty_cuda(sizes, type, layout, device, pinned, format));
}

at::Tensor emptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                        std::optional<c10::ScalarType> type, std::optional<c10::Layout> layout,
                        std::optional<c10::Device> device, std::optional<bool> pinned) {
  return fillIfDeterministic(
      at::detail::empty_strided_cuda(sizes, strides, type, layout, device, pinned));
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

/// For a CPU kernel that serves any device, as a view's does, since it touches no element.
template <c10::DispatchKey HostKey> void forward(const c10::OperatorHandle &op, c10::Stack *stack) {
  op.redispatchBoxed(c10::DispatchKeySet(HostKey), stack);
}

template <c10::DispatchKey HostKey>
torch::CppFunction kernelFor(const c10::FunctionSchema &schema, bool servesAnyDevice) {
  return servesAnyDevice
             ? torch::CppFunction::makeFromBoxedFunction<&forward<HostKey>>()
             : torch::CppFunction::makeFromBoxedFunctor(std::make_unique<HostKernel>(schema));
}

/// Never destroyed: taking the kernels out again would only slow the exit down.
torch::Library &newLibrary(c10::DispatchKey key) {
  return *new torch::Library(torch::Library::IMPL, "aten", key, __FILE__, __LINE__);
}

bool isView(const c10::FunctionSchema &schema) {
  const c10::AliasInfo *alias =
      schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
  return alias && !alias->isWrite();
}

void registerDenseKernels() {
  torch::Library &library = newLibrary(c10::DispatchKey::CUDA);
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
                 kernelFor<c10::DispatchKey::CPU>(op->schema(), isView(op->schema())));
  }
}

void registerNestedKernels() {
  torch::Library &library = newLibrary(c10::DispatchKey::NestedTensorCUDA);
  const std::set<std::string> giveHostTensors{"aten::_nested_tensor_size",
                                              "aten::_nested_tensor_strides",
                                              "aten::_nested_tensor_storage_offsets"};
  c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
  for (const c10::OperatorName &name : dispatcher.getAllOpNames()) {
    const auto op = dispatcher.findSchema(name);
    if (!op || name.getNamespace() != "aten" ||
        !op->hasKernelForDispatchKey(c10::DispatchKey::NestedTensorCPU))
      continue;
    // Those that are told a device leave the elements to other operators. So does dropout, which
    // takes no generator, and would draw from the host's if it were given host tensors.
    const bool servesAnyDevice = isView(op->schema()) || giveHostTensors.contains(name.name) ||
                                 name.name == "aten::native_dropout" ||
                                 op->schema().argumentIndexWithName("device");
    library.impl(c10::toString(name).c_str(),
                 kernelFor<c10::DispatchKey::NestedTensorCPU>(op->schema(), servesAnyDevice));
  }
}

} // namespace

extern "C" void cu2cppInstallDevice() {
  installAllocators();
  registerDenseKernels();
  registerNestedKernels();
  installDistributed();
  if (isChecking())
    startChecking();
}

} // namespace cu2cpp::pytorch
