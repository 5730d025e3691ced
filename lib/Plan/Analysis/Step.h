// When the lanes of a loop may pass each instruction together, as those of a warp do. That keeps
// each thread's own order, and so is right unless some code counts on one lane running at a time.
#pragma once

#include "Plan/Stmt.h"

namespace cu2cpp::plan {

/// Whether it is an atomic of any form. Lanes that run in step must make such a call one by one,
/// since the plain and gathered forms are atomic in no other way.
bool takesTurns(const Callee &callee);

/// For all the code inside the statement.
bool mayRunInStep(const Stmt &stmt);

} // namespace cu2cpp::plan
