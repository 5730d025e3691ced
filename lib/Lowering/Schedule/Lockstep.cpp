// Lanes that run a loop unequally often can still use vectors, if they go round together under a
// mask until the last one stops.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {

void runInLockstep(Plan &plan) {
  forEachStmt(plan.body, [&](Stmt &strips) {
    if (strips.kind == Kind::Strips && !staysInLanes(strips, plan))
      forEachStmt(strips.body, [](Stmt &loop) {
        if (loop.kind == Kind::Loop && controlLevel(loop) == Level::Lane && gainsFromLockstep(loop))
          loop.outside = true;
      });
  });
}

} // namespace cu2cpp::plan
