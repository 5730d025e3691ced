#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

Effects effectsOfUse(const Expr &place, Use use) {
  if (use == Use::Escape || registerOf(place))
    return 0;
  return use == Use::Store          ? effect::kWrites
         : use == Use::LendToChange ? effect::kReads | effect::kWrites
                                    : effect::kReads;
}

/// Apart from those on the places that it is lent, which count as uses.
Effects effectsOfCall(const Expr &call) {
  Effects result = call.callee->effects;
  for (size_t i = 0; i < call.operands.size(); ++i)
    if (const Passing passing = call.callee->passingOf(i);
        passing != Passing::Value && !addressedBy(call.operands[i]))
      result |= effect::kReads | (passing == Passing::Changes ? effect::kWrites : 0);
  return result;
}

Effects effectsOfCalls(const Expr &value) {
  Effects result = 0;
  forEachExpr(value, [&](const Expr &node) { result |= node.callee ? effectsOfCall(node) : 0; });
  return result;
}

} // namespace

Variable *localOf(const Expr &place) {
  const Expr &whole = rootOf(place);
  return whole.op == Op::Variable &&
                 (whole.variable->isLocal() || whole.variable->kind == Variable::Parameter)
             ? whole.variable
             : nullptr;
}

Variable *registerOf(const Expr &place) {
  Variable *local = localOf(place);
  return local && !local->isMemory() ? local : nullptr;
}

bool intersects(const Variables &a, const Variables &b) {
  if (a.size() > b.size())
    return intersects(b, a);
  return std::ranges::any_of(a, [&](Variable *one) { return b.contains(one); });
}

Variable *targetOf(const Stmt &stmt) {
  return stmt.kind == Kind::Declare  ? stmt.variable
         : stmt.kind == Kind::Assign ? localOf(stmt.target())
                                     : nullptr;
}

const Expr *valueAssigned(const Stmt &stmt) {
  const Variable *target = targetOf(stmt);
  const bool whole =
      stmt.kind == Kind::Declare ? stmt.hasValue() : target && !stmt.target().isPart();
  return whole && !target->isMemory() ? &stmt.value() : nullptr;
}

Effects effectsOf(const Expr &value) {
  Effects result = effectsOfCalls(value);
  forEachOwnPlace(value, [&](const Expr &place, Use use) { result |= effectsOfUse(place, use); });
  return result;
}

Effects ownEffectsOf(const Stmt &stmt) {
  if (stmt.kind == Kind::Release)
    return 0;
  Effects result = 0;
  for (const Expr &operand : stmt.operands)
    result |= effectsOfCalls(operand);
  forEachOwnPlace(stmt, [&](const Expr &place, Use use) { result |= effectsOfUse(place, use); });
  if (stmt.variable && stmt.variable->isMemory() && stmt.hasValue())
    result |= effect::kWrites;
  return result;
}

bool hasSideEffects(const Callee &callee) {
  return (callee.effects & effect::kSideEffects) || callee.anchorsResult ||
         std::ranges::count(callee.passing, Passing::Changes) > 0;
}

Constants findConstants(const Body &body) {
  Constants result;
  std::vector<const Variable *> changed;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Declare && valueAssigned(stmt))
      result[stmt.variable] = &stmt.value();
    forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
      if (variable.kind == Variable::Parameter)
        result[&variable] = nullptr;
      else if (access != Access::Read && &variable != stmt.variable)
        changed.push_back(&variable);
    });
  });
  for (const Variable *variable : changed)
    result.erase(variable);
  return result;
}

} // namespace cu2cpp::plan
