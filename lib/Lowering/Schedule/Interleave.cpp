// Where each lane sums a row of its own, a few lanes going round together let one's additions fill
// the time in which another's are under way.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {

void interleaveRows(Plan &plan) {
  // No more rows than a set of the cache has ways.
  constexpr unsigned kLanes = 8;
  // Both need wider strips than that.
  if (plan.geometry.warps || plan.geometry.staged)
    return;
  forEachThreadLoop(plan, [](Stmt &loop) {
    if (controlLevel(loop) != Level::Lane && gainsFromInterleaving(loop)) {
      loop.outside = true;
      loop.mostLanes = kLanes;
    }
  });
}

} // namespace cu2cpp::plan
