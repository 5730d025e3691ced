// The C-style pipeline primitives. A copy is finished when its call returns.
#pragma once

#include "cu2cpp/qualifiers.h"

#include <stddef.h>

/// The last `zeros` of the `size` bytes are cleared rather than copied.
__device__ CU2CPP_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                                      size_t zeros = 0) {
  __builtin_memcpy(to, from, size - zeros);
  __builtin_memset(static_cast<char *>(to) + (size - zeros), 0, zeros);
}
__device__ CU2CPP_INLINE void __pipeline_commit() {}
__device__ CU2CPP_INLINE void __pipeline_wait_prior(size_t) {}
