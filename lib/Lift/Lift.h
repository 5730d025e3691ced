// Builds the plan of one kernel from Clang's tree, with the calls that matter inlined.
#pragma once

#include "Analysis/Effects.h"
#include "Lift/Access.h"
#include "Lowering/Plan.h"

namespace cu2cpp {

/// Fills in `plan`, or throws plan::Declined. `unlikeHost` has the constants whose names mean
/// something else in the output.
void liftKernel(const clang::FunctionDecl &kernel, EffectAnalysis &effects,
                const std::set<const clang::Decl *> &unlikeHost, OpenedClasses &opened,
                plan::Plan &plan);

} // namespace cu2cpp
