// Builds the plan of one kernel from Clang's tree, with the calls that matter inlined.
#pragma once

#include "Analysis/Subnormals.h"
#include "Lift/Access.h"
#include "Lift/Summaries.h"
#include "Plan/Plan.h"

namespace cu2cpp {

/// What all the kernels of one file share.
struct LiftContext {
  EffectAnalysis &effects;
  CallSummaries &summaries;
  /// The constants whose names mean something else in the output.
  const std::set<const clang::Decl *> &unlikeHost;
  Opener &opener;
  /// Null where the processor flushes.
  const FlushPoints *flushed = nullptr;
  /// The variables of which each device has its own copy, by canonical declaration.
  const std::set<const clang::VarDecl *> *ownCopies = nullptr;
  /// The places of the closures whose captures lie in the output as they do in the tree, and have
  /// their types recorded there.
  const std::set<clang::SourceLocation> *openLambdas = nullptr;
};

/// Fills in `plan`, or throws plan::Declined.
void liftKernel(const clang::FunctionDecl &kernel, const LiftContext &context, plan::Plan &plan);

} // namespace cu2cpp
