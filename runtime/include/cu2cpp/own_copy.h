// Devices take turns at most variables, which so have one address on all. That will not do for one
// whose address may be handed to another device. Each context after the first has memory of its own
// for it, and device code names it as `cu2cpp::ownCopy(variable)`. Part of the stable interface, as
// abi.h is.
#pragma once

#include "abi.h"

namespace cu2cpp {
inline namespace v1 {

/// Without `canCopy`, some code names the variable itself, and only one context may run kernels.
CU2CPP_API void registerStoredAddress(const volatile void *variable, bool canCopy);

template <class T> bool noteStoredAddress(T &variable, bool canCopy) {
  // Without the cast, Clang refuses the address of a __restrict__ pointer.
  registerStoredAddress((const volatile void *)__builtin_addressof(variable), canCopy);
  return true;
}

/// The running kernel's copy, or else the variable. It is the same throughout a kernel.
CU2CPP_API __attribute__((const)) void *addressOfOwnCopy(uintptr_t variable) noexcept;

template <class T> CU2CPP_INLINE constexpr T &ownCopy(T &variable) {
  // If T is a __restrict__ pointer, g++ casts to `T *` only from an integer.
  return __builtin_is_constant_evaluated()
             ? variable
             : *reinterpret_cast<T *>(
                   uintptr_t(addressOfOwnCopy(uintptr_t(__builtin_addressof(variable)))));
}

} // namespace v1
} // namespace cu2cpp
