// Moves and fills boxes of bytes, on all workers when they are large. Nothing is checked here.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cu2cpp::runtime {

/// Where a box lies: its first byte, and the steps to its next row and its next slice.
struct Box {
  std::byte *start;
  size_t rowPitch = 0, slicePitch = 0;

  /// The bytes from its first to its last, for an extent that is not empty; SIZE_MAX on overflow.
  size_t span(const cudaExtent &extent) const;
};

inline bool isEmpty(const cudaExtent &extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// The extent's width counts bytes. Boxes of a single row may overlap.
void copyBox(const Box &to, const Box &from, const cudaExtent &extent);

/// Makes the bytes zero. Pages that were never written stay so, and take no memory.
void clearBytes(std::byte *start, size_t bytes);

/// Repeats the low `elementBytes` of `value`, which are 1, 2 or 4.
void fillBox(const Box &to, const cudaExtent &extent, unsigned value, unsigned elementBytes);

} // namespace cu2cpp::runtime
