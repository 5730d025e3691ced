// Device, managed and pinned memory for Thrust's allocators, and the pointers to them.
#pragma once

#include <cu2cpp/thrust/copies.h>
#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/cuda/error.h>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {

template <class T> using reference = tagged_reference<T, tag>;
template <class T> using pointer = thrust::pointer<T, tag, tagged_reference<T, tag>>;
template <class T>
using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;

namespace detail {

template <cudaMemoryType Kind, class Pointer> struct Resource final : mr::memory_resource<Pointer> {
  Pointer do_allocate(size_t bytes, size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
    return Pointer(allocate(bytes, Kind));
  }
  /// Reports no error, because a global vector may outlive the device.
  void do_deallocate(Pointer memory, size_t, size_t) override {
    Kind == cudaMemoryTypeHost ? cudaFreeHost(memory.get()) : cudaFree(memory.get());
  }
};

} // namespace detail

using memory_resource = detail::Resource<cudaMemoryTypeDevice, pointer<void>>;
using universal_memory_resource = detail::Resource<cudaMemoryTypeManaged, universal_pointer<void>>;
using universal_host_pinned_memory_resource =
    detail::Resource<cudaMemoryTypeHost, universal_pointer<void>>;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
