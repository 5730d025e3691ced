// Where the pointers of a kernel lead.
#pragma once

#include "Lowering/Plan.h"

namespace cu2cpp::plan {

/// The variable or global that a pointer or lvalue is derived from, by arithmetic alone.
const Expr *originOf(const Expr &value);

/// Whether it is sure to point into shared memory, once findSharedPointers() has run.
bool isShared(const Expr &pointer);

} // namespace cu2cpp::plan
