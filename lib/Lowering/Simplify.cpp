#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// `*&x` is `x`, and an array that became a pointer only to be indexed is indexed itself.
void foldAddress(Expr &node) {
  if (node.op != Op::Deref && node.op != Op::Index)
    return;
  const Expr *pointer = node.operands.data();
  while (pointer->op == Op::Cast && pointer->operands[0].type.isPointer())
    pointer = pointer->operands.data();
  if (pointer->op != (node.op == Op::Deref ? Op::Address : Op::Decay))
    return;
  Expr target = pointer->operands[0];
  if (target.type.name != node.type.name ||
      target.type.extents.size() != node.type.extents.size() + (node.op == Op::Index))
    return;
  if (node.op == Op::Index) {
    node.operands[0] = std::move(target);
  } else {
    target.passing = node.passing;
    node = std::move(target);
  }
}

/// `!i` is `i == 0`, which the later passes know.
void spellOutTest(Expr &node) {
  if (node.op != Op::Prefix || node.text != "!" || node.constant || node.operands[0].op != Op::Cast)
    return;
  Expr value = node.operands[0].operands[0];
  if (const Type type = value.type; type.isInteger() && type.bytes >= 4 && !value.constant)
    node = binary("==", std::move(value), literal(0, type), boolType());
}

/// Finds the constants that forwarding has uncovered. The text stays as it was.
void fold(Expr &node) {
  for (Expr &operand : node.operands)
    fold(operand);
  foldAddress(node);
  spellOutTest(node);
  if (node.constant || node.operands.empty() || !node.operands[0].constant)
    return;
  const int64_t left = node.operands[0].constant.value_or(0);
  if (node.op == Op::Cast && node.type.isInteger() && node.type.bytes >= 4 && left >= 0 &&
      left <= INT32_MAX)
    node.constant = left;
  else if (node.op == Op::Binary && node.operands[1].constant)
    node.constant = compute(node.text, left, node.operands[1].constant.value_or(0));
}

/// Puts the arm that runs in the place of an If with a constant condition.
void pruneBranches(Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    pruneBranches(stmt.body);
    pruneBranches(stmt.other);
    if (stmt.kind == Kind::If && stmt.value && stmt.value->constant)
      append(result, std::move(stmt.value->constant != 0 ? stmt.body : stmt.other));
    else
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

/// Whether a variable with this value may as well be replaced by it.
bool isTrivial(const Expr &value, const std::map<const Variable *, const Expr *> &constants) {
  if (value.op == Op::Cast && !value.isLvalue && value.type.isInteger())
    return isTrivial(value.operands[0], constants);
  if (value.op == Op::Address || value.op == Op::Decay)
    return value.operands[0].op == Op::Variable;
  if (value.op == Op::Cast && value.text.empty() && value.type.isPointer())
    return value.operands[0].op != Op::Variable && isTrivial(value.operands[0], constants);
  return (value.op == Op::Literal && value.type.isScalar()) || value.op == Op::Builtin ||
         (value.op == Op::Variable && constants.contains(value.variable) && !value.type.isArray());
}

void forwardCopies(Plan &plan) {
  const auto constants = findConstants(plan.body);
  Variables needLvalue;
  forEachExpr(plan.body, [&](const Expr &node) {
    if (node.op == Op::Address || node.isLvalue)
      for (const Expr &operand : node.operands)
        if (Variable *variable = rootOf(operand))
          needLvalue.insert(variable);
  });
  std::map<const Variable *, Expr> copies;
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (!stmt.value)
      return;
    forEachExpr(*stmt.value, [&](Expr &node) {
      if (const auto copy = copies.find(node.variable); copy != copies.end()) {
        const Expr::Passing passing = node.passing;
        node = copy->second;
        node.passing = passing;
      }
    });
    fold(*stmt.value);
    if (stmt.kind == Kind::Declare && constants.contains(stmt.variable) &&
        !stmt.variable->exchanged && isTrivial(*stmt.value, constants) &&
        stmt.value->type.name == stmt.variable->type.name &&
        (stmt.value->op == Op::Variable || !needLvalue.contains(stmt.variable)))
      copies[stmt.variable] = explicitly(*stmt.value);
  });
}

/// After `bool inside = x < n`, `if (inside)` is `if (x < n)`, which can become a loop's bound.
void forwardFlag(Expr &test, const std::map<const Variable *, const Expr *> &constants) {
  if (test.text == "&&" || test.text == "||" || test.text == "!") {
    for (Expr &operand : test.operands)
      forwardFlag(operand, constants);
    return;
  }
  const auto uncast = [](const Expr &value) -> const Expr & {
    return value.op == Op::Cast && !value.isLvalue ? value.operands[0] : value;
  };
  const auto flag = constants.find(uncast(test).variable);
  if (flag != constants.end() && flag->second && isFixedTest(uncast(*flag->second), constants))
    test = uncast(*flag->second);
}

void forwardFlags(Plan &plan) {
  const auto constants = findConstants(plan.body);
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (stmt.kind == Kind::If && stmt.value)
      forwardFlag(*stmt.value, constants);
  });
  forEachExpr(plan.body, [&](Expr &node) {
    if (node.op == Op::Conditional)
      forwardFlag(node.operands[0], constants);
  });
}

bool dropUnread(Body &body, const Variables &isRead) {
  bool changed = false;
  for (Stmt &stmt : body)
    for (Body *part : {&stmt.init, &stmt.body, &stmt.other})
      changed = dropUnread(*part, isRead) || changed;
  return std::erase_if(body,
                       [&](const Stmt &stmt) {
                         if (stmt.kind == Kind::Declare || valueAssigned(stmt))
                           return !isRead.contains(targetOf(stmt));
                         const bool idle =
                             stmt.kind == Kind::Evaluate ||
                             (stmt.kind == Kind::If && stmt.body.empty() && stmt.other.empty());
                         return idle && stmt.value && isPure(*stmt.value);
                       }) > 0 ||
         changed;
}

Variables variablesRead(const Body &body) {
  Variables result;
  forEachStmt(body, [&](const Stmt &stmt) {
    const Expr *value = valueAssigned(stmt);
    if (value && isPure(*value))
      result.merge(variablesIn(*value));
    else if (stmt.kind != Kind::Declare || value)
      forEachOwnAccess(stmt, [&](Variable &variable, Access) { result.insert(&variable); });
  });
  return result;
}

} // namespace

void simplify(Plan &plan) {
  forwardCopies(plan);
  forwardFlags(plan);
  pruneBranches(plan.body);
  while (dropUnread(plan.body, variablesRead(plan.body))) {
  }
  findEscapes(plan);
}

} // namespace cu2cpp::plan
