#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Arithmetic.h"

#include <ranges>
#include <unordered_map>

namespace cu2cpp::plan {
namespace {

/// Whether a store through the pointer might not compile as a store to the place itself.
bool castsConstAway(const Expr &pointer) {
  return pointer.op == Op::Convert && ((pointer.inner().type->toConst && !pointer.type->toConst) ||
                                       castsConstAway(pointer.inner()));
}

Expr offsetBy(Expr index, Expr offset) {
  if (index.constant == 0 || offset.constant == 0)
    return index.constant == 0 ? std::move(offset) : std::move(index);
  Expr sum = binary(Op::Add, convert(std::move(index), longType()),
                    convert(std::move(offset), longType()));
  sum.constant = foldedValue(sum);
  return sum;
}

/// `array + i` is `&array[i]`, which can be forwarded and folded.
void foldOffset(Expr &node) {
  if (node.op != Op::Add || !node.type.isPointer())
    return;
  Expr *place = addressedBy(node.left());
  if (!place || !localOf(*place))
    return;
  const Type element = node.type->element();
  if (place->type.isArray() && place->type->element() == element)
    node = unary(Op::Address, subscript(std::move(*place), std::move(node.right())), node.type);
}

/// An access through the address of a place is an access to that place.
void foldAccess(Expr &node) {
  Expr *place = node.op == Op::Deref || node.op == Op::Index ? addressedBy(node.base()) : nullptr;
  if (!place)
    return;
  const bool local = localOf(*place);
  // No other thread can see a local, so it may as well not be volatile.
  if (!local && (node.base().type->toVolatile || castsConstAway(node.base())))
    return;
  const Type type = node.type;
  Expr index = node.op == Op::Index ? node.index() : literal(0, intType());
  if (place->type == type && index.constant == 0) {
    node = Expr(std::move(*place));
  } else if (place->type.isArray() && place->type->element() == type) {
    node = subscript(std::move(*place), std::move(index));
  } else if (local && place->op == Op::Element && place->type == type) {
    node = subscript(std::move(place->base()), offsetBy(std::move(place->index()), index));
  } else if (local && type->spelling) {
    node = binary(Op::View, std::move(*place), std::move(index));
    node.type = type;
  }
}

/// `!i` is `i == 0`, which the later passes know.
void spellOutTest(Expr &node) {
  if (node.op != Op::Not || node.constant || node.inner().op != Op::Convert)
    return;
  Expr &value = node.inner().inner();
  if (const Type type = value.type; type.isWideInteger() && !value.constant)
    node = binary(Op::Equal, std::move(value), literal(0, type));
}

/// The node keeps its form, so that the output keeps the user's names for constants.
void fold(Expr &node) {
  foldOffset(node);
  foldAccess(node);
  spellOutTest(node);
  if (!node.constant)
    node.constant = foldedValue(node);
}

/// Puts the arm that runs in the place of an If with a constant condition.
void pruneBranches(Body &body) {
  Body result;
  for (Stmt &stmt : body)
    if (stmt.kind == Kind::If && stmt.condition().constant)
      append(result, std::move(stmt.condition().constant != 0 ? stmt.body : stmt.otherwise));
    else
      result.push_back(std::move(stmt));
  body = std::move(result);
}

/// Whether a variable with this value may as well be replaced by it.
bool isTrivial(const Expr &value, const Constants &constants) {
  if (const Expr *place = addressedBy(value)) {
    for (; place->isPart(); place = &place->base())
      if (place->op != Op::Field && !place->index().constant &&
          !isTrivial(place->index(), constants))
        return false;
    return place->operands.empty();
  }
  if (value.op == Op::Convert && value.type.isInteger())
    return isTrivial(value.inner(), constants);
  return (value.op == Op::Constant && value.type.isScalar()) || value.op == Op::Builtin ||
         (value.op == Op::Variable && constants.contains(value.variable) && !value.type.isArray());
}

void forwardCopies(Plan &plan) {
  const Constants constants = findConstants(plan.body);
  Variables addressed;
  forEachExpr(plan.body, [&](const Expr &node) {
    if (node.op == Op::Address || node.op == Op::View)
      if (Variable *variable = localOf(node.base()))
        addressed.insert(variable);
  });
  std::unordered_map<const Variable *, Expr> copies;
  forEachStmt(plan.body, [&](Stmt &stmt) {
    // A loop's condition may name what its `init` declares, which has not been forwarded yet.
    for (Expr &operand : stmt.operands)
      rewriteExprs(operand, [&](Expr &node) {
        if (const auto copy = node.op == Op::Variable ? copies.find(node.variable) : copies.end();
            copy != copies.end())
          node = copy->second;
        fold(node);
      });
    if (stmt.kind == Kind::Declare && constants.contains(stmt.variable) &&
        !stmt.variable->exchanged && isTrivial(stmt.value(), constants) &&
        ((stmt.value().op == Op::Variable && !stmt.value().variable->isQualified) ||
         !addressed.contains(stmt.variable)))
      copies[stmt.variable] = stmt.value();
  });
}

/// After `bool inside = x < n`, `if (inside)` is `if (x < n)`, which can become a loop's bound.
void forwardFlag(Expr &test, const Constants &constants) {
  if (test.op == Op::And || test.op == Op::Or || test.op == Op::Not) {
    for (Expr &operand : test.operands)
      forwardFlag(operand, constants);
    return;
  }
  const auto uncast = [](const Expr &value) -> const Expr & {
    return value.op == Op::Convert ? value.inner() : value;
  };
  const auto flag =
      uncast(test).op == Op::Variable ? constants.find(uncast(test).variable) : constants.end();
  if (flag != constants.end() && flag->second && isFixedTest(uncast(*flag->second), constants))
    test = uncast(*flag->second);
}

void forwardFlags(Plan &plan) {
  const Constants constants = findConstants(plan.body);
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (stmt.kind == Kind::If)
      forwardFlag(stmt.condition(), constants);
  });
  forEachExpr(plan.body, [&](Expr &node) {
    if (node.op == Op::Select)
      forwardFlag(node.test(), constants);
  });
}

/// Drops the statements that only set a value which nothing reads.
class Sweeper {
public:
  void run(Body &body) {
    forEachStmt(body, [&](const Stmt &stmt) { count(stmt, 1); });
    while (sweep(body)) {
    }
    // Only now are the assignments to such a variable gone.
    const Variables written = assignedIn(body);
    forEachBody(body, [&](Body &part) {
      const auto isUnused = [&](Variable *one) {
        return one && !one->isMemory() && reads_[one] == 0 && !written.contains(one);
      };
      std::erase_if(part, [&](const Stmt &one) {
        return one.kind == Kind::Declare && isUnused(one.variable);
      });
      for (Stmt &stmt : part)
        if (stmt.kind == Kind::Call && isUnused(stmt.variable))
          stmt.variable = nullptr;
    });
  }

private:
  static Variables assignedIn(const Body &body) {
    Variables result;
    forEachStmt(body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Assign && targetOf(stmt))
        result.insert(targetOf(stmt));
    });
    return result;
  }

  void count(const Stmt &stmt, int change) {
    forEachOwnAccess(stmt, [&](const Variable &variable, Access access) {
      if (access != Access::Overwrite)
        reads_[&variable] += change;
    });
  }

  /// Backwards, so that a chain of such statements goes in one sweep.
  bool sweep(Body &body) {
    bool changed = false;
    Body kept;
    for (Stmt &stmt : body | std::views::reverse) {
      for (Body *part : stmt.parts())
        changed = (!part->empty() && sweep(*part)) || changed;
      const bool idle = valueAssigned(stmt)
                            ? reads_[targetOf(stmt)] == 0
                            : stmt.kind == Kind::If && stmt.body.empty() && stmt.otherwise.empty();
      if (idle) {
        count(stmt, -1);
        stmt.operands.clear();
        changed = true;
      }
      if (!idle || stmt.kind == Kind::Declare)
        kept.push_back(std::move(stmt));
    }
    std::ranges::reverse(kept);
    body = std::move(kept);
    return changed;
  }

  std::unordered_map<const Variable *, long> reads_;
};

size_t countObjects(const Plan &plan) {
  return std::ranges::count(plan.variables, Variable::Object, &Variable::kind);
}

} // namespace

void simplify(Plan &plan) {
  // A pointer that becomes a value may free the object that it points to in the next round.
  constexpr unsigned kMostRounds = 4;
  size_t objects = 0;
  for (unsigned round = 0; round < kMostRounds && (round == 0 || countObjects(plan) < objects);
       ++round) {
    objects = countObjects(plan);
    forwardCopies(plan);
    forwardFlags(plan);
    forEachBody(plan.body, pruneBranches);
    Sweeper().run(plan.body);
    promoteLocals(plan);
  }
}

} // namespace cu2cpp::plan
