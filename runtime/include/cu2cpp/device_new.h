// Holds `new` in device code to the limit of the device's heap: `new (cu2cpp::DeviceHeap{}) T` and
// `delete cu2cpp::deleted(p)`. Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"

#include <new>

namespace cu2cpp {
inline namespace v1 {

struct DeviceHeap {};

/// Memory that the usual `delete` frees, or null beyond cudaLimitMallocHeapSize.
CU2CPP_API void *allocateForNew(size_t size, bool isArray) noexcept;

/// Takes the block that holds the object off the heap's account.
CU2CPP_API void noteDelete(const volatile void *object) noexcept;

template <class T> CU2CPP_INLINE constexpr T *deleted(T *object) {
  if (!__builtin_is_constant_evaluated())
    noteDelete(object);
  return object;
}

/// In `operator delete(arguments...)`, the size and the alignment get the pointer's wrapper too.
template <class T> CU2CPP_INLINE constexpr T deleted(T other) { return other; }

} // namespace v1
} // namespace cu2cpp

CU2CPP_INLINE void *operator new(size_t size, cu2cpp::DeviceHeap) noexcept {
  return cu2cpp::allocateForNew(size, false);
}
CU2CPP_INLINE void *operator new[](size_t size, cu2cpp::DeviceHeap) noexcept {
  return cu2cpp::allocateForNew(size, true);
}
