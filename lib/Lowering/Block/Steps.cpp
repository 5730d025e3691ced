// A guard such as `if (threadIdx.x % stride == 0)` lets few lanes through, at even distances. The
// loop over lanes can step from one of them to the next.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// A mask serves shorter steps as well.
constexpr int64_t kShortestStep = 8;

/// The `Affine % uniform` that a condition tests for zero, if it is such a test.
const Expr *remainderTested(const Expr &condition) {
  if (condition.op != Op::Equal || condition.right().constant != 0)
    return nullptr;
  const Expr &remainder = withoutIntegerCasts(condition.left());
  if (remainder.op != Op::Rem || remainder.type->bytes != 4)
    return nullptr;
  const Expr &index = remainder.left(), &divisor = remainder.right();
  const bool usable = index.op == Op::Affine && index.stride == 1 && index.exact &&
                      levelOf(divisor) != Level::Lane && canSpeculate(remainder) &&
                      divisor.constant.value_or(kShortestStep) >= kShortestStep;
  return usable ? &remainder : nullptr;
}

void step(Stmt &lanes, Plan &plan) {
  if (lanes.kind != Kind::Lanes || lanes.body.size() != 1)
    return;
  Stmt &guard = lanes.body[0];
  const Expr *remainder = guard.kind == Kind::If && guard.otherwise.empty()
                              ? remainderTested(guard.condition())
                              : nullptr;
  if (!remainder)
    return;
  plan.adopt(*remainder->left().exact);
  lanes.operands = remainder->operands;
  lanes.comment += guard.comment;
  lanes.body = Body(std::move(guard.body));
}

} // namespace

void stepOverLanes(Plan &plan) {
  forEachStmt(plan.body, [&](Stmt &stmt) { step(stmt, plan); });
}

} // namespace cu2cpp::plan
