// Guesses the block sizes that a kernel is launched with. Each launch checks the guess.
#pragma once

#include "Emit/Inventory.h"
#include "Lowering/Plan.h"

namespace cu2cpp {

/// Without repeats, in the order of the kernels and of their launches.
std::vector<plan::Shape> launchShapes(const std::vector<const clang::FunctionDecl *> &kernels,
                                      const Inventory &inventory);

} // namespace cu2cpp
