#include "Lowering/Walk.h"

#include <algorithm>

namespace cu2cpp::plan {
namespace {

Access partial(Access access) { return access == Access::Overwrite ? Access::Update : access; }

/// The operand of `&`, under any pointer casts.
const Expr *addressed(const Expr &pointer) {
  if (pointer.op == Op::Cast && pointer.operands[0].type.isPointer())
    return addressed(pointer.operands[0]);
  return pointer.op == Op::Address || pointer.op == Op::Decay ? pointer.operands.data() : nullptr;
}

/// The whole that `lvalue` is a part of, if it lies in the same object.
const Expr *enclosing(const Expr &lvalue) {
  if (lvalue.op == Op::Member || (lvalue.op == Op::Index && lvalue.operands[0].type.isArray()) ||
      (lvalue.op == Op::Cast && lvalue.isLvalue))
    return lvalue.operands.data();
  return lvalue.op == Op::Deref ? addressed(lvalue.operands[0]) : nullptr;
}

void visitAs(const Expr &value, Access access, const AccessVisitor &visit) {
  if (value.variable) {
    visit(*value.variable, access);
  } else if (const Expr *whole = enclosing(value)) {
    if (value.op == Op::Index)
      visitAs(value.operands[1], Access::Read, visit);
    visitAs(*whole, partial(access), visit);
  } else if (value.op == Op::Address || value.op == Op::Decay) {
    visitAs(value.operands[0], Access::Escape, visit);
  } else if (value.op == Op::Assign) {
    visitAs(value.operands[1], Access::Read, visit);
    visitAs(value.operands[0],
            access == Access::Escape ? access
            : value.text == "="      ? Access::Overwrite
                                     : Access::Update,
            visit);
  } else if (value.op == Op::Step) {
    visitAs(value.operands[0], std::max(access, Access::Update), visit);
  } else if (value.op == Op::Call) {
    for (const Expr &operand : value.operands) {
      const Access own = operand.passing == Expr::Retained   ? Access::Escape
                         : operand.passing == Expr::Modified ? Access::Update
                                                             : Access::Read;
      const Expr *target = addressed(operand);
      visitAs(target ? *target : operand, value.isLvalue && access == Access::Escape ? access : own,
              visit);
    }
  } else {
    for (const Expr &operand : value.operands)
      visitAs(operand,
              value.op == Op::Conditional && &operand != value.operands.data() ? partial(access)
                                                                               : Access::Read,
              visit);
  }
}

bool isMemory(const Expr &lvalue) {
  if (const Expr *whole = enclosing(lvalue))
    return isMemory(*whole);
  if (lvalue.op == Op::Conditional)
    return isMemory(lvalue.operands[1]) || isMemory(lvalue.operands[2]);
  if (lvalue.op == Op::Variable)
    return lvalue.variable->home != Variable::Local && lvalue.variable->home != Variable::Parameter;
  return lvalue.op == Op::Global || lvalue.op == Op::Deref || lvalue.op == Op::Index ||
         (lvalue.op == Op::Call && lvalue.isLvalue);
}

/// The effects of finding where `lvalue` is, without touching it.
Effects effectsOfPlace(const Expr &lvalue) {
  if (const Expr *whole = enclosing(lvalue))
    return effectsOfPlace(*whole) | (lvalue.op == Op::Index ? effectsOf(lvalue.operands[1]) : 0);
  Effects result = lvalue.effects;
  for (const Expr &operand : lvalue.operands)
    result |= effectsOf(operand);
  return result;
}

} // namespace

void forEachAccess(const Expr &value, const AccessVisitor &visit) {
  visitAs(value, Access::Read, visit);
}

void forEachOwnAccess(const Stmt &stmt, const AccessVisitor &visit) {
  if (stmt.value)
    forEachAccess(*stmt.value, visit);
  if (stmt.kind == Kind::Declare)
    visit(*stmt.variable, Access::Overwrite);
  for (Variable *exit : stmt.exits)
    visit(*exit, Access::Read);
}

Variables outerTargets(const Stmt &stmt) {
  Variables result = writtenIn(stmt);
  forEachStmt(stmt, [&](const Stmt &inner) {
    if (inner.kind == Kind::Declare)
      result.erase(inner.variable);
  });
  std::erase_if(result, [](const Variable *one) { return one->home != Variable::Local; });
  return result;
}

bool intersects(const Variables &a, const Variables &b) {
  return std::ranges::any_of(a, [&](Variable *one) { return b.contains(one); });
}

Variable *rootOf(const Expr &lvalue) {
  if (const Expr *whole = enclosing(lvalue))
    return rootOf(*whole);
  return lvalue.op == Op::Variable && !isMemory(lvalue) ? lvalue.variable : nullptr;
}

Variable *targetOf(const Stmt &stmt) {
  if (stmt.kind == Kind::Declare)
    return stmt.variable;
  const bool sets = stmt.kind == Kind::Evaluate && stmt.value &&
                    (stmt.value->op == Op::Assign || stmt.value->op == Op::Step);
  return sets ? rootOf(stmt.value->operands[0]) : nullptr;
}

const Expr *valueAssigned(const Stmt &stmt) {
  if (!stmt.value || !targetOf(stmt))
    return nullptr;
  if (stmt.kind == Kind::Declare)
    return &*stmt.value;
  return stmt.value->text == "=" && stmt.value->operands[0].op == Op::Variable
             ? &stmt.value->operands[1]
             : nullptr;
}

const Expr *amountAdded(const Stmt &stmt) {
  const Expr *next = valueAssigned(stmt);
  const Expr *sum = next ? &withoutIntegerCasts(*next) : nullptr;
  return sum && sum->op == Op::Binary && sum->text == "+" &&
                 withoutIntegerCasts(sum->operands[0]).variable == targetOf(stmt)
             ? &sum->operands[1]
             : nullptr;
}

Effects effectsOf(const Expr &value) {
  if (value.op == Op::Address || value.op == Op::Decay)
    return effectsOfPlace(value.operands[0]);
  Effects result = effectsOfPlace(value) | (isMemory(value) ? effect::kReads : 0);
  for (const Expr &operand : value.operands) {
    const bool written = value.op == Op::Call ? operand.passing == Expr::Modified
                                              : (value.op == Op::Assign || value.op == Op::Step) &&
                                                    &operand == value.operands.data();
    if (written && isMemory(operand))
      result |= effect::kWrites;
  }
  return result;
}

bool isPure(const Expr &value) {
  bool changes = effectsOf(value) & effect::kSideEffects;
  forEachExpr(value, [&](const Expr &node) {
    changes = changes || node.op == Op::Assign || node.op == Op::Step || node.passing != Expr::Read;
  });
  return !changes;
}

std::map<const Variable *, const Expr *> findConstants(const Body &body) {
  std::map<const Variable *, const Expr *> result;
  Variables changed;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (!stmt.value)
      return;
    if (stmt.kind == Kind::Declare)
      result[stmt.variable] = &*stmt.value;
    forEachAccess(*stmt.value, [&](Variable &variable, Access access) {
      if (variable.home == Variable::Parameter)
        result[&variable] = nullptr;
      else if (access != Access::Read)
        changed.insert(&variable);
    });
  });
  for (const Variable *variable : changed)
    result.erase(variable);
  return result;
}

bool isFixedTest(const Expr &test, const std::map<const Variable *, const Expr *> &constants) {
  constexpr unsigned kMostNodes = 60;
  unsigned nodes = 0;
  bool fixed = test.op == Op::Binary && test.type.kind == Type::Bool;
  forEachExpr(test, [&](const Expr &node) {
    const bool plain = node.op == Op::Variable ? constants.contains(node.variable)
                       : node.op == Op::Binary ? node.text != "/" && node.text != "%"
                                               : node.op == Op::Literal || node.op == Op::Builtin ||
                                                     node.op == Op::Cast;
    fixed = fixed && plain && (node.type.isInteger() || node.type.kind == Type::Bool) &&
            ++nodes <= kMostNodes;
  });
  return fixed && effectsOf(test) == 0;
}

bool isSame(const Expr &a, const Expr &b) {
  if (a.constant && b.constant)
    return a.constant == b.constant;
  return a.op == b.op && a.text == b.text && a.variable == b.variable && a.stride == b.stride &&
         a.type.name == b.type.name && std::ranges::equal(a.operands, b.operands, isSame);
}

bool dependsOnWarps(const Stmt &stmt) {
  bool depends = contains(stmt, Kind::WarpSync);
  forEachExpr(stmt, [&](const Expr &node) {
    depends = depends || node.op == Op::First || node.op == Op::RunFirst ||
              node.op == Op::AllLanes || node.op == Op::Active;
  });
  return depends;
}

void replaceVariables(Body &body, const std::map<Variable *, Variable *> &replacements) {
  const auto replace = [&](Variable *&variable) {
    if (const auto found = replacements.find(variable); found != replacements.end())
      variable = found->second;
  };
  forEachExpr(body, [&](Expr &node) { replace(node.variable); });
  forEachStmt(body, [&](Stmt &stmt) {
    replace(stmt.variable);
    std::ranges::for_each(stmt.exits, replace);
  });
}

Body cloned(Body body, Plan &plan) {
  std::map<Variable *, Variable *> copies;
  forEachStmt(body, [&](Stmt &stmt) {
    stmt.comment.clear();
    if (stmt.kind == Kind::Declare)
      copies[stmt.variable] = &plan.addCopy(*stmt.variable);
  });
  replaceVariables(body, copies);
  return body;
}

Level levelOf(const Expr &value) {
  Level level = Level::Block;
  forEachExpr(value, [&](const Expr &node) {
    if (node.op == Op::Variable)
      level = std::max(level, node.variable->level);
    else if (node.op == Op::Affine || node.op == Op::Tx || node.op == Op::Cut ||
             node.op == Op::Within || node.text == "threadIdx.x" ||
             (node.effects & effect::kThreadIdx))
      level = Level::Lane;
    else if (node.op == Op::First || node.op == Op::RunFirst || node.op == Op::AllLanes ||
             node.op == Op::Active ||
             (node.op == Op::Builtin && node.text.starts_with("threadIdx")))
      level = std::max(level, Level::Strip);
  });
  return level == Level::Lane || isPure(value) ? level : Level::Lane;
}

Level controlLevel(const Stmt &stmt) {
  Level level = stmt.value ? levelOf(*stmt.value) : Level::Block;
  for (const Variable *exit : stmt.exits)
    level = std::max(level, exit->level);
  return level;
}

std::optional<int64_t> compute(const std::string &op, int64_t left, int64_t right) {
  const auto fits = [](int64_t value) { return value >= 0 && value <= INT32_MAX; };
  if (!fits(left) || !fits(right))
    return std::nullopt;
  const std::map<std::string, int64_t> results = {{"+", left + right},
                                                  {"-", left - right},
                                                  {"*", left * right},
                                                  {"/", right ? left / right : -1},
                                                  {"%", right ? left % right : -1},
                                                  {"<<", right < 32 ? left << right : -1},
                                                  {">>", right < 32 ? left >> right : -1},
                                                  {"<", left < right},
                                                  {"<=", left <= right},
                                                  {">", left > right},
                                                  {">=", left >= right},
                                                  {"==", left == right},
                                                  {"!=", left != right}};
  const auto found = results.find(op);
  return found != results.end() && fits(found->second) ? std::optional(found->second)
                                                       : std::nullopt;
}

const Expr &withoutGuard(const Expr &operand) {
  return operand.role == Expr::Guard ? operand.operands[0] : operand;
}

const Expr &withoutIntegerCasts(const Expr &value) {
  const auto wide = [](const Type &type) { return type.isInteger() && type.bytes >= 4; };
  return value.op == Op::Cast && wide(value.type) && wide(value.operands[0].type)
             ? withoutIntegerCasts(value.operands[0])
             : value;
}

} // namespace cu2cpp::plan
