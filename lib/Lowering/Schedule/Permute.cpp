// A shuffle by the same distance in every lane is one permutation of the warp's values, which
// vector registers can do.
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// The lanes that are not active get results too, but the variable is new, so they never read them.
Body permute(Stmt &stmt, bool /*masked*/) {
  if (stmt.kind != Kind::Declare || !stmt.hasValue() || !isShuffle(stmt.value().intrinsic()) ||
      stmt.variable->level != Level::Lane || stmt.variable->isMemory())
    return {};
  std::vector<Expr> operands = stmt.value().operands;
  Variable &received = *stmt.variable;
  operands.back() = leaf(Op::AllLanes, Type());
  operands.back().variable = &received;
  if (std::ranges::any_of(operands, [](const Expr &one) { return levelOf(one) == Level::Lane; }))
    return {};
  received.exchanged = true;
  stmt = invoke(call(allLanesFormOf(stmt.value().intrinsic()), std::move(operands), Type()),
                nullptr, stmt.site);
  return only(declare(received, std::nullopt, stmt.site));
}

} // namespace

void permuteWarps(Plan &plan) {
  if (plan.geometry.warps)
    Placement(plan).forEachPlaced(permute);
}

} // namespace cu2cpp::plan
