// The C-style pipeline primitives. A copy is finished when its call returns.
#pragma once

#include "cu2cpp/checking_hints.h"

#include <stddef.h>

/// The last `zeros` of the `size` bytes are cleared rather than copied.
__device__ CU2CPP_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                                      size_t zeros = 0) {
  CU2CPP_HINT(cu2cpp::checking::checkHardwareCopy(to, zeros < size ? from : nullptr, size);)
  __builtin_memcpy(to, from, size - zeros);
  __builtin_memset(static_cast<char *>(to) + (size - zeros), 0, zeros);
  CU2CPP_HINT(cu2cpp::checking::noteAsyncCopy(to, size);)
  CU2CPP_HINT(cu2cpp::checking::noteAsyncSource(from, size - zeros);)
}
__device__ CU2CPP_INLINE void __pipeline_commit() { CU2CPP_HINT(cu2cpp::checking::commitCopies();) }
__device__ CU2CPP_INLINE void __pipeline_wait_prior(__attribute__((unused)) size_t groupsLeft) {
  CU2CPP_HINT(cu2cpp::checking::awaitCopies(groupsLeft);)
}
