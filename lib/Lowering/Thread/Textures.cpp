// A fetch that may call the runtime's general routine keeps its loop from using vectors. Where the
// launch can look at the texture first, the fetch gets a form that makes no call.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {

void fetchInline(Plan &plan) {
  forEachExpr(plan.body, [&](Expr &node) {
    if (!node.callee || !node.callee->inlineForm)
      return;
    const Expr &texture = node.operands[0];
    const Variable *holder = texture.isPlace() ? localOf(texture) : nullptr;
    if (!holder || holder->kind != Variable::Parameter || !canSpeculate(texture) ||
        variablesIn(texture).size() != 1)
      return;
    Requirement served;
    served.kind = Requirement::Holds;
    served.operands = {call(*node.callee->inlineTest, {texture}, boolType())};
    if (const Proof proof = plan.assume(std::move(served))) {
      plan.adopt(*proof);
      node.callee = node.callee->inlineForm;
    }
  });
}

} // namespace cu2cpp::plan
