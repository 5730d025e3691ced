// Chooses the loops over lanes that should use vectors. This promises nothing: the host compiler
// must still show that they are right, unless "independence" has.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {

void chooseVectors(Plan &plan) {
  forEachStmt(plan.body, [&](Stmt &lanes) {
    if (lanes.kind != Kind::Lanes)
      return;
    lanes.inStep = plan.explicitVectors && !lanes.hasValue() && mayRunInStep(lanes);
    const bool isInnermost =
        !anyStmt(lanes.body, [](const Stmt &one) { return one.kind == Kind::Loop && !one.unroll; });
    if (losesByGathers(lanes))
      lanes.vectors = Vectors::Avoided;
    else if (isInnermost && !lanes.hasValue() && allowsVectors(effectsIn(lanes)) &&
             gainsFromVectors(lanes, plan.geometry))
      lanes.vectors = Vectors::Checked;
  });
}

} // namespace cu2cpp::plan
