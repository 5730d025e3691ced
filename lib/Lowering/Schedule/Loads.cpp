// A load that all lanes agree on is one instruction ahead of their loop. Under a mask it might
// fault, so a compiler repeats it for each lane, behind a branch. Here it is made once, where at
// least one lane is active.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

Body extractFrom(Stmt &stmt, Plan &plan) {
  Body declarations;
  const auto isUniform = [](const Expr &load) { return levelOf(load) != Level::Lane; };
  forEachSureLoad(stmt, isUniform, [&](Expr &load) {
    Variable &loaded = plan.add("loaded", load.type, Variable::Value);
    loaded.level = Level::Strip;
    declarations.push_back(declare(loaded, std::exchange(load, read(loaded)), stmt.site));
  });
  return declarations;
}

} // namespace

void extractUniformLoads(Plan &plan) {
  // The plugin makes such a load once by itself.
  if (plan.explicitVectors)
    return;
  Placement(plan).forEachPlaced([&](Stmt &stmt, bool masked) {
    if (stmt.kind == Kind::If && controlLevel(stmt) == Level::Lane && sharesLoads(stmt))
      stmt.outside = true;
    const Variable *target = targetOf(stmt);
    const bool runsOnce = target && target->level != Level::Lane;
    return masked && !runsOnce ? extractFrom(stmt, plan) : Body();
  });
}

} // namespace cu2cpp::plan
