#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {

void plainSharedAtomics(Plan &plan) {
  const Aliases aliases(plan);
  forEachExpr(plan.body, [&](Expr &node) {
    if (isAtomic(node.intrinsic()) &&
        aliases.originOfPointer(node.operands[0]).kind == Origin::Shared)
      node.callee = &calleeFor(plainFormOf(node.intrinsic()));
  });
}

} // namespace cu2cpp::plan
