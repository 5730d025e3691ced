// The host compiler is told that ints wrap, so it cannot step a pointer through `a[row + k]`. A
// valid program does not overflow there, and the sum may as well be a long. Gathers do better with
// ints.
#include "Lowering/Passes.h"
#include "Plan/Walk.h"

namespace cu2cpp::plan {
namespace {

void widen(Expr &node) {
  if (!node.isSubscript())
    return;
  Expr &sum = node.index();
  if ((sum.op == Op::Add || sum.op == Op::Sub) && sum.type == intType() && !sum.constant)
    sum = binary(sum.op, convert(std::move(sum.left()), longType()),
                 convert(std::move(sum.right()), longType()));
}

void widenIn(Body &body) {
  for (Stmt &stmt : body) {
    if (stmt.vectors >= Vectors::Checked)
      continue;
    for (Expr &operand : stmt.operands)
      rewriteExprs(operand, widen);
    for (Body *part : stmt.parts())
      widenIn(*part);
  }
}

} // namespace

void widenSubscripts(Plan &plan) { widenIn(plan.body); }

} // namespace cu2cpp::plan
