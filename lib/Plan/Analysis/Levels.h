// Which threads agree on a value or a branch, going by the levels that the variables have now.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

Level levelOf(const Expr &value);

/// The threads that take the same way through a compound statement.
Level controlLevel(const Stmt &stmt);

/// Whether it matters to the statement which threads form a warp.
bool dependsOnWarps(const Stmt &stmt);

} // namespace cu2cpp::plan
