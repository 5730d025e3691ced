// Lanes that run a loop unequally often can still use vectors, if they go round together under a
// mask until the last one stops.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {

void runInLockstep(Plan &plan) {
  forEachThreadLoop(plan, [](Stmt &loop) {
    if (controlLevel(loop) == Level::Lane && gainsFromLockstep(loop))
      loop.outside = true;
  });
}

} // namespace cu2cpp::plan
