// Guesses the block sizes that a kernel is launched with. Each launch checks the guess.
#pragma once

#include "Emit/Inventory.h"
#include "Plan/Plan.h"

namespace cu2cpp {

struct LaunchShapes {
  /// Without repeats, in the order of the kernels and of their launches.
  std::vector<plan::Shape> shapes;
  bool complete = false; ///< There are launches, and each has a block size made of constants.
};

LaunchShapes launchShapes(const std::vector<const clang::FunctionDecl *> &kernels,
                          const Inventory &inventory);

/// The most threads that __launch_bounds__ allows in a block, or 0.
unsigned launchBound(const clang::FunctionDecl &kernel);

} // namespace cu2cpp
