// Tells the runtime enough of a function's structure for lanes to reconverge as on a GPU.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Lanes count as together at __activemask or a volatile access if they are at one place in the
/// source. This makes the calls that led there, and the round of each loop, part of that place.
/// It also has lanes meet between a store and a branch that stores again, and where a barrier
/// is skipped.
void addConvergenceMarks(const FunctionText &function, DeviceContext &context);

/// A place where the kernel most likely counts on the lanes' being together in one of those last
/// two ways, which only fibers provide. Invalid if there is none.
clang::SourceLocation findLockStep(const clang::FunctionDecl &kernel, bool mayBeOneWarp,
                                   EffectAnalysis &effects);

/// The condition of an if statement or a loop, unless it declares a variable or is constexpr.
const clang::Expr *plainCondition(const clang::Stmt &node);

} // namespace cu2cpp
