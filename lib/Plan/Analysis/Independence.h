// When the host compiler may be told that the lanes of a loop are independent.
//
// CUDA promises that threads do not depend on each other. The compiler takes such a promise to
// cover two more things, which have to be shown: the slots of the frame, which all lanes share, and
// the order of one lane's own accesses.
#pragma once

#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {

/// For a Lanes statement, once variables have their storage.
Proof areIndependent(const Stmt &lanes, const Aliases &aliases);

} // namespace cu2cpp::plan
