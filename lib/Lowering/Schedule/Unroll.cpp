// A compiler vectorises only an innermost loop, so a short loop within the lanes must be written
// out. So should a short ladder of barriers or shuffles, whose distances then are constants.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {

void chooseUnrolling(Plan &plan) {
  forEachStmt(plan.body, [](Stmt &loop) {
    if (loop.kind != Kind::Loop)
      return;
    loop.unroll = contains(loop, Kind::Barrier) || contains(loop, Kind::WarpSync)
                      ? isShortLadder(loop)
                      : loop.level == Level::Lane && isShortAndConstant(loop) &&
                            allowsVectors(effectsIn(loop));
  });
}

} // namespace cu2cpp::plan
