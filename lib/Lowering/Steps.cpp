// A guard such as `if (threadIdx.x % stride == 0)` lets few lanes through, at even distances. The
// loop over lanes can step from one of them to the next.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// A mask serves shorter steps as well.
constexpr int64_t kShortestStep = 8;

/// The `Affine % uniform` that a condition tests for zero, if it is such a test.
const Expr *remainderTested(const Expr &condition) {
  if (condition.op != Op::Binary || condition.text != "==" || condition.operands[1].constant != 0)
    return nullptr;
  const Expr &remainder = withoutIntegerCasts(condition.operands[0]);
  if (remainder.op != Op::Binary || remainder.text != "%" || remainder.type.bytes != 4)
    return nullptr;
  const Expr &index = remainder.operands[0], &divisor = withoutGuard(remainder.operands[1]);
  const bool usable = index.op == Op::Affine && index.stride == 1 && index.exact &&
                      levelOf(divisor) != Level::Lane && effectsOf(remainder) == 0 &&
                      isPure(remainder) &&
                      divisor.constant.value_or(kShortestStep) >= kShortestStep;
  return usable ? &remainder : nullptr;
}

void step(Stmt &lanes, Plan &plan) {
  if (lanes.kind != Kind::Lanes || lanes.body.size() != 1)
    return;
  Stmt &guard = lanes.body[0];
  const Expr *remainder = guard.kind == Kind::If && guard.other.empty() && guard.value
                              ? remainderTested(*guard.value)
                              : nullptr;
  if (!remainder)
    return;
  const Expr &index = remainder->operands[0];
  plan.requirements.merge(index.exact.value_or(Requirements()));
  lanes.value = call(
      "cu2cpp::multiples<" + remainder->type.name + '>',
      {leaf(Op::Lanes, Type()), index.operands[0], withoutGuard(remainder->operands[1])}, Type());
  lanes.comment += guard.comment;
  lanes.body = Body(std::move(guard.body));
}

} // namespace

void stepOverLanes(Plan &plan) {
  forEachStmt(plan.body, [&](Stmt &stmt) { step(stmt, plan); });
}

} // namespace cu2cpp::plan
