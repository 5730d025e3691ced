// A loop that is marked as proved lets the host compiler skip its own analysis of dependences. That
// analysis may need tests at run time, and gives up on gathers and scatters.
#include "Plan/Analysis/Independence.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// Whether the compiler's own tests of the ranges of addresses will do.
bool hasOnlyAffineAccesses(const Stmt &lanes) {
  return !anyExpr(lanes, [](const Expr &node) {
    return (node.isSubscript() || node.op == Op::Deref) && !localOf(node) &&
           std::ranges::any_of(node.operands, [](const Expr &part) {
             return part.op != Op::Affine && !part.type.isArray() && levelOf(part) == Level::Lane;
           });
  });
}

} // namespace

void proveIndependence(Plan &plan) {
  const Aliases aliases(plan);
  forEachStmt(plan.body, [&](Stmt &lanes) {
    if (lanes.vectors != Vectors::Checked)
      return;
    const Proof proof = areIndependent(lanes, aliases);
    // A requirement costs a general form, for the launches that fail it.
    if (!proof || (!plan.hasAdopted(proof) && hasOnlyAffineAccesses(lanes)))
      return;
    plan.adopt(*proof);
    lanes.vectors = Vectors::Proved;
  });
}

} // namespace cu2cpp::plan
