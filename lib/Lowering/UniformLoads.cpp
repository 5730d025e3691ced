#include "Lowering/UniformLoads.h"

#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

bool isPlace(const Expr &value) {
  return value.op == Op::Index || value.op == Op::Deref || value.op == Op::Member;
}

bool isUniformLoad(const Expr &value) {
  return isPlace(value) && value.type.isScalar() && !value.type.name.empty() &&
         value.passing == Expr::Read && !rootOf(value) && levelOf(value) != Level::Lane &&
         (effectsOf(value) & ~effect::kShared) == effect::kReads;
}

/// Visits the loads that every evaluation of `value` makes. E is Expr, perhaps const.
template <class E, class Visit> void forEachSureLoad(E &value, const Visit &visit) {
  if (isUniformLoad(value))
    return visit(value);
  if (value.op == Op::Address || value.isLvalue)
    return;
  const bool chooses = value.op == Op::Conditional || value.text == "&&" || value.text == "||";
  for (E &operand : value.operands) {
    forEachSureLoad(operand, visit);
    if (chooses)
      return;
  }
}

template <class S, class Visit> void forEachLoadOf(S &stmt, const Visit &visit) {
  if (!stmt.value || stmt.kind == Kind::Loop)
    return;
  auto &value = stmt.value->op == Op::Assign ? stmt.value->operands[1] : *stmt.value;
  if (isPure(value))
    forEachSureLoad(value, visit);
}

} // namespace

bool loadsUniformly(const Body &arm) {
  return std::ranges::any_of(arm, [](const Stmt &stmt) {
    bool found = stmt.kind == Kind::Declare && stmt.variable->level != Level::Lane &&
                 (effectsIn(stmt) & effect::kReads);
    forEachLoadOf(stmt, [&](const Expr &) { found = true; });
    return found ||
           (stmt.kind == Kind::If && (loadsUniformly(stmt.body) || loadsUniformly(stmt.other)));
  });
}

Body extractUniformLoads(Stmt &stmt, Plan &plan) {
  Body declarations;
  forEachLoadOf(stmt, [&](Expr &load) {
    Variable &loaded = plan.add("loaded", load.type);
    loaded.level = Level::Strip;
    declarations.push_back(declare(loaded, std::exchange(load, read(loaded)), stmt.place));
  });
  return declarations;
}

} // namespace cu2cpp::plan
