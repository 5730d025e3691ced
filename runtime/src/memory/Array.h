// CUDA arrays: the memory behind textures and surfaces.
#pragma once

#include "errors/Handles.h"
#include "memory/Allocations.h"

#include <algorithm>
#include <vector>

namespace cu2cpp::runtime {

constexpr int kCubeFaces = 6;

/// Texels lie in rows, then slices or layers, with no padding.
struct Array {
  cudaChannelFormatDesc format{};
  size_t elementBytes = 0;
  cudaExtent extent{}; ///< As it was asked for: a dimension that it lacks is zero.
  unsigned flags = 0;
  Owner owner = currentOwner();
  OwnedMemory memory;

  std::byte *start() const { return static_cast<std::byte *>(memory.get()); }
  size_t rowBytes() const { return extent.width * elementBytes; }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
};

using ArrayPtr = std::shared_ptr<Array>;

struct MipmappedArray {
  std::vector<ArrayPtr> levels;
  Owner owner = currentOwner();
};

inline auto &arrays() { return immortal<HandleTable<cudaArray_const_t, Array>>(); }
inline auto &mipmappedArrays() {
  return immortal<HandleTable<cudaMipmappedArray_const_t, MipmappedArray>>();
}

/// How many channels a format has: 1, 2 or 4, all of the same size. Zero if no GPU accepts it.
int channelCount(const cudaChannelFormatDesc &format);

} // namespace cu2cpp::runtime
