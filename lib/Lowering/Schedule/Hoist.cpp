// Loop interchange: the lanes become the inner loop, where their accesses are neighbours. Each
// thread still takes its own rounds in order, so this is always right.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// A guess, since "bounds" has yet to run.
bool willBeMask(const Expr &test) {
  if (test.op == Op::And)
    return willBeMask(test.left()) || willBeMask(test.right());
  return levelOf(test) == Level::Lane &&
         !(test.isComparison() && std::ranges::all_of(test.operands, [](const Expr &side) {
             return side.op == Op::Affine || levelOf(side) != Level::Lane;
           }));
}

/// Under a mask, a load that lanes agree on is a gather unless it is made ahead of them.
bool wouldGather(const Stmt &loop, bool masked) {
  return (masked && loadsUniformly(loop.body)) || anyStmt(loop.body, [](const Stmt &stmt) {
           return stmt.kind == Kind::If && controlLevel(stmt) == Level::Lane && sharesLoads(stmt);
         });
}

void hoistIn(Body &body, bool masked, bool extractsLoads) {
  for (Stmt &stmt : body) {
    const bool uniform = controlLevel(stmt) != Level::Lane;
    if (stmt.kind == Kind::Loop && uniform && stmt.level == Level::Lane)
      stmt.outside =
          (!stmt.unroll || (extractsLoads && wouldGather(stmt, masked))) && gainsFromHoisting(stmt);
    const bool masks = (stmt.kind == Kind::If || stmt.kind == Kind::Loop) && !uniform &&
                       (!stmt.hasValue() || !stmt.exits.empty() || willBeMask(stmt.condition()));
    for (Body *part : {&stmt.body, &stmt.otherwise})
      hoistIn(*part, masked || masks, extractsLoads);
  }
}

/// Under a mask, each round would be a loop of its own over the flags.
void hoistStreams(Body &body, const Aliases &aliases) {
  for (Stmt &stmt : body) {
    const bool uniform = controlLevel(stmt) != Level::Lane;
    if (stmt.kind == Kind::Loop && uniform)
      stmt.outside = streams(stmt, aliases) && gainsFromHoisting(stmt);
    if (uniform || (stmt.kind != Kind::If && stmt.kind != Kind::Loop) ||
        (stmt.hasValue() && stmt.exits.empty() && !willBeMask(stmt.condition())))
      for (Body *part : {&stmt.body, &stmt.otherwise})
        hoistStreams(*part, aliases);
  }
}

} // namespace

void interchangeUniformLoops(Plan &plan) {
  const Aliases aliases(plan);
  forEachStmt(plan.body, [&](Stmt &strips) {
    if (strips.kind != Kind::Strips)
      return;
    if (!staysInLanes(strips, plan))
      return hoistIn(strips.body, false, !plan.disabled.contains("loads"));
    hoistStreams(strips.body, aliases);
  });
}

} // namespace cu2cpp::plan
