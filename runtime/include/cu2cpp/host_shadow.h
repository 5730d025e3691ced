// What a copy or a fill gets where host code gives it the name of a device variable in place of a
// pointer. Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include "abi.h"

namespace cu2cpp {
inline namespace v1 {

/// Ordinary host memory that starts as zeros, the same each time for one variable.
CU2CPP_API void *hostShadowOf(const volatile void *variable, size_t bytes);

template <class T> T &hostShadow(T &variable) {
  return *static_cast<T *>(hostShadowOf(__builtin_addressof(variable), sizeof(T)));
}

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
