// A block's share of a grid-stride loop is short runs that lie far apart, which the processor does
// not foresee.
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/CountedLoops.h"

namespace cu2cpp::plan {
namespace {

Body prefetchesFor(const Stmt &loop) {
  constexpr size_t kMost = 4;
  const std::optional<CountedLoop> counted = asCounted(loop);
  if (!counted || counted->op != Op::Add || !canSpeculate(*counted->amount) ||
      !isInvariant(*counted->amount, writtenIn(loop), 0) ||
      !anyExpr(*counted->amount, [](const Expr &node) {
        return node.is(Builtin::GridDim, Builtin::X) || node.op == Op::Variable;
      }))
    return {};
  Variables arrays;
  Body result;
  forEachExpr(loop.body, [&](const Expr &node) {
    const bool follows = node.op == Op::Index && node.base().op == Op::Variable &&
                         node.base().variable->kind == Variable::Parameter &&
                         node.index().op == Op::Affine && node.index().stride == 1 &&
                         withoutIntegerCasts(node.index().base()).reads(counted->counter);
    if (follows && result.size() < kMost && arrays.insert(node.base().variable).second)
      result.push_back(invoke(
          call(Intrinsic::Prefetch,
               {leaf(Op::Lanes, Type()), node.base(), read(*counted->counter), *counted->amount},
               Type()),
          nullptr, loop.site));
  });
  return result;
}

} // namespace

void insertPrefetches(Plan &plan) {
  // Fused blocks read long runs.
  if (plan.geometry.fused)
    return;
  forEachThreadLoop(plan, [](Stmt &loop) {
    if (!loop.narrows)
      return;
    Body body = prefetchesFor(loop);
    append(body, std::move(loop.body));
    loop.body = std::move(body);
  });
}

} // namespace cu2cpp::plan
