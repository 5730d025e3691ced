// Every local starts as an object in memory. This is the one place that says otherwise.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

template <class Test> Variables localsWhere(const Body &body, const Test &test) {
  Variables result;
  forEachStmt(body, [&](const Stmt &stmt) {
    forEachOwnPlace(stmt, [&](const Expr &place, Use use) {
      if (Variable *local = localOf(place); local && test(use))
        result.insert(local);
    });
  });
  return result;
}

/// All threads read one copy of the arguments.
void copyChangedParameters(Plan &plan) {
  Renaming copies;
  Body declarations;
  for (Variable *parameter : localsWhere(plan.body, mayChange)) {
    if (parameter->kind != Variable::Parameter)
      continue;
    if (!parameter->type->copyable || !parameter->type->spelling)
      throw Declined{plan.site, "each thread needs its own '" + parameter->name +
                                    "', which cannot be copied simply"};
    Variable &copy = plan.add(parameter->name, parameter->type, Variable::Object);
    copies[parameter] = &copy;
    declarations.push_back(declare(copy, read(*parameter), plan.site));
  }
  rename(plan.body, copies);
  append(declarations, std::move(plan.body));
  plan.body = std::move(declarations);
}

} // namespace

void promoteLocals(Plan &plan) {
  copyChangedParameters(plan);
  const Variables escaping = localsWhere(plan.body, [](Use use) { return use == Use::Escape; });
  for (Variable &variable : plan.variables)
    if (variable.kind == Variable::Object && variable.type.innermost()->copyable &&
        !variable.anchored && !escaping.contains(&variable))
      variable.kind = Variable::Value;
}

} // namespace cu2cpp::plan
