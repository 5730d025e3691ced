// Allocators of device and managed memory.
#pragma once

#include <thrust/memory.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {

template <class T> using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <class T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;

inline pointer<void> malloc(size_t bytes) { return pointer<void>(detail::allocate(bytes)); }
template <class T> pointer<T> malloc(size_t count) {
  return pointer<T>(static_cast<T *>(detail::allocate(count * sizeof(T))));
}
inline void free(pointer<void> memory) { detail::check(cudaFree(memory.get())); }

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
