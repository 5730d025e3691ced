// Emits the vector code that runs one round for a chunk of neighbouring lanes.
#pragma once

#include "Vectors/Memory.h"

namespace cu2cpp::vectors {

/// At the end of the builder's block, which it leaves at the end of the new code. `mask` has a flag
/// for each lane that exists, of which there must be one; it is null if all do. Returns a vector of
/// what the lanes bring to each reduction.
SmallVector<Value *> emitChunk(const Shapes &shapes, const Accesses &accesses,
                               const TargetTransformInfo &target, IRBuilder<> &builder,
                               Value *firstLane, Value *mask);

/// Whether only some of a chunk's lanes may run the block, when all of them exist.
bool runsMasked(const BasicBlock &block, const Flow &flow);

} // namespace cu2cpp::vectors
