// Guesses the block sizes that a kernel is launched with. Each launch checks the guess.
#pragma once

#include "Analysis/LaunchSizes.h"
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

} // namespace cu2cpp
