#include "Lowering/Pointers.h"

#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Whether `pointer` is the address of the variable it derives from, rather than a value in it.
bool pointsInto(const Expr &pointer, const Expr &origin) {
  bool loaded = origin.type.isPointer();
  forEachExpr(pointer, [&](const Expr &node) {
    if (node.op == Op::Address && node.operands.data() == &origin)
      loaded = false;
  });
  return !loaded;
}

} // namespace

const Expr *originOf(const Expr &value) {
  const auto pointerOperand = [&]() -> const Expr * {
    for (const Expr &operand : value.operands)
      if (operand.type.isPointer() || operand.type.isArray())
        return &operand;
    return nullptr;
  };
  if (value.op == Op::Variable || value.op == Op::Global)
    return &value;
  if (value.op == Op::Address || value.op == Op::Decay) {
    const Expr *place = value.operands.data();
    while (place->op == Op::Member || (place->op == Op::Index && place->operands[0].type.isArray()))
      place = place->operands.data();
    if (place->op == Op::Index || place->op == Op::Deref)
      return originOf(place->operands[0]);
    return place->op == Op::Variable || place->op == Op::Global ? place : nullptr;
  }
  const bool arithmetic = value.op == Op::Cast || value.op == Op::Binary || value.op == Op::Affine;
  return arithmetic && pointerOperand() ? originOf(*pointerOperand()) : nullptr;
}

bool isShared(const Expr &pointer) {
  const Expr *origin = originOf(pointer);
  if (!origin)
    return false;
  if (!pointsInto(pointer, *origin))
    return origin->variable && origin->variable->pointsToShared;
  return origin->variable ? origin->variable->home == Variable::Shared ||
                                origin->variable->home == Variable::DynamicShared
                          : (origin->effects & effect::kShared) != 0;
}

void findSharedPointers(Plan &plan) {
  for (Variable &variable : plan.variables)
    variable.pointsToShared =
        variable.home == Variable::Local && variable.type.isPointer() && !variable.escapes;
  for (bool changed = true; std::exchange(changed, false);) {
    const auto exclude = [&](Variable &variable) {
      changed = std::exchange(variable.pointsToShared, false) || changed;
    };
    forEachStmt(plan.body, [&](const Stmt &stmt) {
      const Expr *value = valueAssigned(stmt);
      if (value && !isShared(*value))
        exclude(*targetOf(stmt));
      if (stmt.value)
        forEachAccess(value ? *value : *stmt.value, [&](Variable &variable, Access access) {
          if (access != Access::Read)
            exclude(variable);
        });
    });
  }
}

} // namespace cu2cpp::plan
