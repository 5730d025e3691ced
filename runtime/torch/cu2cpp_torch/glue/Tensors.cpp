// What ATen/cuda declares about making and inspecting tensors.
#include "Allocators.h"

#include <ATen/EmptyTensor.h>
#include <ATen/MemoryOverlap.h>
#include <ATen/cuda/EmptyTensor.h>
#include <c10/cuda/CUDAGuard.h>

namespace at::detail {

TensorBase empty_cuda(IntArrayRef sizes, ScalarType type, std::optional<Device> device,
                      std::optional<MemoryFormat> format) {
  const c10::cuda::OptionalCUDAGuard guard(device);
  return empty_generic(sizes, cu2cpp::pytorch::deviceAllocator(), DispatchKeySet(DispatchKey::CUDA),
                       type, format);
}

TensorBase empty_cuda(IntArrayRef sizes, std::optional<ScalarType> type, std::optional<Layout>,
                      std::optional<Device> device, std::optional<bool> pinned,
                      std::optional<MemoryFormat> format) {
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return empty_cuda(sizes, dtype_or_default(type), device, format);
}

TensorBase empty_cuda(IntArrayRef sizes, const TensorOptions &options) {
  return empty_cuda(sizes, optTypeMetaToScalarType(options.dtype_opt()), options.layout_opt(),
                    options.device_opt(), options.pinned_memory_opt(), options.memory_format_opt());
}

TensorBase empty_strided_cuda(IntArrayRef sizes, IntArrayRef strides, ScalarType type,
                              std::optional<Device> device) {
  const c10::cuda::OptionalCUDAGuard guard(device);
  return empty_strided_generic(sizes, strides, cu2cpp::pytorch::deviceAllocator(),
                               DispatchKeySet(DispatchKey::CUDA), type);
}

TensorBase empty_strided_cuda(IntArrayRef sizes, IntArrayRef strides,
                              std::optional<ScalarType> type, std::optional<Layout>,
                              std::optional<Device> device, std::optional<bool> pinned) {
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return empty_strided_cuda(sizes, strides, dtype_or_default(type), device);
}

TensorBase empty_strided_cuda(IntArrayRef sizes, IntArrayRef strides,
                              const TensorOptions &options) {
  return empty_strided_cuda(sizes, strides, optTypeMetaToScalarType(options.dtype_opt()),
                            options.layout_opt(), options.device_opt(),
                            options.pinned_memory_opt());
}

} // namespace at::detail

namespace at::cuda::detail {

bool maybeOverlappingIndices(const TensorBase &tensor) {
  return has_internal_overlap(tensor) != MemOverlap::No;
}

} // namespace at::cuda::detail
