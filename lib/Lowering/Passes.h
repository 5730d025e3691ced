// The passes, in the order in which Pipeline.cpp runs them. Each may throw Declined.
#pragma once

#include "Lowering/Plan.h"

namespace cu2cpp::plan {

/// Replaces Scope and Jump by nesting, or by flags where that is not enough.
void removeJumps(Plan &plan);

/// Gives a changed parameter a local copy, and marks the variables that escape.
void findEscapes(Plan &plan);

/// Starts a new variable wherever an old one is merely reused, and gives each loop its own copy of
/// what it changes and nobody reads afterwards. Each then has the level of its own values.
void splitVariables(Plan &plan);

/// Forwards copies of constants and built-ins, and flags, and drops what is never read.
void simplify(Plan &plan);

/// Moves the steps of an index out from under a guard, where only the threads that pass that guard
/// ever read it. All threads then take the same steps.
void unguardIndices(Plan &plan);

/// Chooses the strips: rows of the block, or warps if the kernel has warp operations.
void chooseGeometry(Plan &plan);

/// Exchanges x and y where it is the threads along y that touch neighbouring elements. Legal when
/// warps do not matter, and no call reads a built-in variable.
void transposeBlocks(Plan &plan);

/// Lets tx run through neighbouring blocks. Legal when threads do not cooperate, and threadIdx.x
/// and blockIdx.x appear only as the global index.
void fuseBlocks(Plan &plan);

/// Marks the local pointers that only ever point into shared memory.
void findSharedPointers(Plan &plan);

/// Makes atomics on shared memory plain: one worker runs the whole block.
void plainSharedAtomics(Plan &plan);

/// Puts the statements from a division of `base + tx` onwards in an If whose value is an Op::Cut,
/// and marks the divisions that it serves.
void cutIntoRuns(Plan &plan);

/// Gives code that treats borders specially a version without that, under an Op::Within.
void separateInterior(Plan &plan);

/// Finds each variable's level, and keeps only the base of one that is `base + stride * tx`.
void findUniformValues(Plan &plan);

/// Sums a run of blocks' additions to each address before making one atomic of them. Legal when the
/// result is unused, and nothing else in the kernel can order it against another access.
void gatherAtomics(Plan &plan);

/// Where every round of a loop would gather the same elements, copies them ahead of it into
/// variables, which lie side by side for the lanes. Legal when the loop writes no memory.
void stageLoads(Plan &plan);

/// Fails the launch where a warp operation waits for lanes that have gone on to a barrier, as a GPU
/// would never finish it.
void detectDeadlocks(Plan &plan);

/// Where all lanes give a warp operation one mask, lets all that run it take part. They do on a
/// GPU, even if the mask wrongly leaves some out.
void dropCommonMasks(Plan &plan);

/// Cuts the kernel at its barriers into Strips statements.
void splitAtBarriers(Plan &plan);

/// Cuts each Strips statement into loops over lanes: at warp operations, at guards that can be loop
/// bounds, and at loops that do better outside.
void formLaneLoops(Plan &plan);

/// Where a loop over lanes only serves those whose index is a multiple of something, makes it step.
void stepOverLanes(Plan &plan);

/// Runs four rows of a block together, where they load the same elements in a loop. Legal when
/// blocks are fused, so that threads do not cooperate.
void groupRows(Plan &plan);

/// Finds storage for the variables that outlive one loop, and marks the loops that may be
/// vectorised.
void assignStorage(Plan &plan);

/// In loops that are to be vectorised, hides the constants that one value is tested for.
void avoidSwitches(Plan &plan);

} // namespace cu2cpp::plan
