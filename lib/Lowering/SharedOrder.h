// On a GPU the lanes of a warp usually pass each statement together, and real programs lean on
// that in shared memory without saying so. Such a program has a race, which --sanitize reports, but
// it is cheap to give it the result that it expects.
#pragma once

#include "Lowering/Plan.h"

namespace cu2cpp::plan {

/// Whether one reads an element of a shared array that the other may write in another lane.
bool meetInShared(const Body &earlier, const Stmt &later);

/// Whether one has a fence, which may hand on what other lanes wrote before it.
bool meetAtFence(const Body &earlier, const Stmt &later);

/// Whether one of the statements reads an element that an earlier one may write in another lane.
bool handsOnThroughShared(const Body &body);

/// Whether lanes meet in a shared array with only fences between them, as code does that means to.
/// A warp's lanes must then not be parted.
bool reliesOnLockstep(const Stmt &stmt);

/// Whether one statement reads an element that a lane before it may have stored to in that same
/// statement: `s[i] += s[i - 1]`, or `s[index] = s[other]` with an index in no regular pattern.
bool permutesShared(const Stmt &stmt);

} // namespace cu2cpp::plan
