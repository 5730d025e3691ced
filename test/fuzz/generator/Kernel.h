// Makes one random kernel, with its helper and its launch.
#pragma once

#include "Rules.h"

#include <string>

namespace fuzz {

struct Kernel {
  std::string name, definition;
  /// The launch is `callee<<<grid, block>>>(arguments)`, among the buffers `x`, `y` and `z`.
  std::string callee, grid, block, arguments;
  /// Whether the translator should be kept from seeing the size of the block.
  bool hidesBlock = false;
};

/// The same for the same arguments, on every machine. It draws on a few of `features`.
Kernel makeKernel(unsigned seed, unsigned number, const std::vector<Feature> &features);

} // namespace fuzz
