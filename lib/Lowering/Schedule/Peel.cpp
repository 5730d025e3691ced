// In a loop that steps by a warp, all 32 lanes take every round but the last. A version for those
// rounds has loops of a known length, whose values can stay in vector registers.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/CountedLoops.h"

namespace cu2cpp::plan {
namespace {

/// Returns the counter's declaration and the new loop. The loop itself is left to do the rest.
Body peel(Stmt &loop, Plan &plan) {
  constexpr unsigned kMostOperations = 60;
  const std::optional<CountedLoop> counted = loop.narrows ? asCounted(loop) : std::nullopt;
  if (!counted || counted->comparison != Op::Less || counted->op != Op::Add || !counted->start ||
      loop.init.size() != 1 || !loop.exits.empty())
    return {};
  const Expr &index = *counted->tested;
  if (counted->amount->constant != kWarpSize * index.stride || !hasOnlyShortLoops(loop.body) ||
      operationsOf(loop.body) > kMostOperations)
    return {};

  Stmt whole = marker(Kind::Loop, loop.site);
  whole.outside = true;
  whole.comment =
      std::exchange(loop.comment, "") + "// The whole warp's rounds, and then the rest.\n";
  whole.operands = {call(Intrinsic::AllBelow,
                         {leaf(Op::Lanes, Type()), convert(index.base(), index.type),
                          *counted->limit, literal(index.stride, intType())},
                         boolType())};
  whole.body = cloned(loop.body, plan);
  whole.step = cloned(loop.step, plan);
  Body result = std::exchange(loop.init, {});
  result.push_back(std::move(whole));
  return result;
}

} // namespace

void peelWholeWarps(Plan &plan) {
  if (plan.geometry.warps)
    Placement(plan).forEachPlaced([&](Stmt &stmt, bool) { return peel(stmt, plan); });
}

} // namespace cu2cpp::plan
