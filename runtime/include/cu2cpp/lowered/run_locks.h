// The runtime's locks for runs of atomic additions.
#pragma once

#include "../qualifiers.h"

#include <stdint.h>

namespace cu2cpp {
inline namespace v1 {

/// Locks serve this many bytes each, and the pages of memory are no smaller.
constexpr uintptr_t kLockedBytes = 4096;

/// Takes the lock for the bytes around `address`. Returns whether the caller's grid is the only one
/// that runs; no other then starts until the lock is given back.
CU2CPP_API bool lockBytes(void *address);
CU2CPP_API void unlockBytes(void *address);

} // namespace v1
} // namespace cu2cpp
