// Lets a library whose code is not instrumented tell --sanitize what one of its calls reads and
// writes. Without the checker, these functions do nothing.
#pragma once

#include "qualifiers.h"

#include <stddef.h>

namespace cu2cpp {
inline namespace v1 {

enum class Use {
  Read,
  Write,
  Update,
  MayRead, ///< A read that may skip or merely copy elements, so they need not have been set.
};

/// One dimension of a strided array. The distance may be zero or negative.
struct Dimension {
  size_t count;
  ptrdiff_t distanceInBytes;
};

/// Whether the checker is loaded, and so whether accesses are worth working out.
CU2CPP_API bool checksAccesses();

/// Declares what a GPU's version of the call would touch in device code: an element of
/// `elementBytes` at `first`, repeated along `rank` dimensions. `name` stands for the array in
/// reports. Call it before the access, on the thread that runs the work of enqueueWork(), or on
/// the host after waiting for the stream. Returns false if the access could crash the program.
CU2CPP_API bool declareAccess(const char *name, Use use, const void *first, size_t elementBytes,
                              const Dimension *dimensions = nullptr, size_t rank = 0);

/// Declares what the call touches in host code, such as a scalar in host pointer mode. Call it on
/// the thread that the program called from.
CU2CPP_API void declareHostAccess(const char *name, Use use, const void *start, size_t bytes);

} // namespace v1
} // namespace cu2cpp
