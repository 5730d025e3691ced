// Keeps masks in whole vector registers, on processors that have no registers for masks.
#pragma once

#include "llvm/Analysis/TargetTransformInfo.h"

namespace cu2cpp::vectors {

/// LLVM would pack a vector of flags into bytes at the end of each block, and unpack it at each
/// use. This gives each flag a word instead. It must run after the last pass that could undo it.
void widenMasks(llvm::Function &function, const llvm::TargetTransformInfo &target);

} // namespace cu2cpp::vectors
