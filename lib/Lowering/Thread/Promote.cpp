// Every local starts as an object in memory. This is the one place that says otherwise.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {

void promoteLocals(Plan &plan) {
  const Variables escaping = localsWhere(plan.body, [](Use use) { return use == Use::Escape; });
  for (Variable &variable : plan.variables)
    if (variable.kind == Variable::Object && variable.type.innermost()->copyable &&
        !variable.anchored && !escaping.contains(&variable))
      variable.kind = Variable::Value;
}

} // namespace cu2cpp::plan
