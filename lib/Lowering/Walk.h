// Questions that the passes ask about a plan: what is in it, and what it reads and writes.
#pragma once

#include "Lowering/Plan.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace cu2cpp::plan {

/// Visits `stmt` and the statements inside it, parents first.
template <class S, class Visit> void forEachStmt(S &stmt, const Visit &visit) {
  if constexpr (std::is_same_v<std::remove_const_t<S>, Body>) {
    for (auto &one : stmt)
      forEachStmt(one, visit);
  } else {
    visit(stmt);
    for (auto *part : {&stmt.init, &stmt.body, &stmt.other})
      forEachStmt(*part, visit);
  }
}

/// Visits every expression node in an expression, a statement or a body, parents first.
template <class S, class Visit> void forEachExpr(S &root, const Visit &visit) {
  if constexpr (std::is_same_v<std::remove_const_t<S>, Expr>) {
    visit(root);
    for (auto &operand : root.operands)
      forEachExpr(operand, visit);
  } else {
    forEachStmt(root, [&](auto &stmt) {
      if (stmt.value)
        forEachExpr(*stmt.value, visit);
    });
  }
}

template <class S> bool contains(const S &root, Kind kind) {
  bool found = false;
  forEachStmt(root, [&](const Stmt &stmt) { found = found || stmt.kind == kind; });
  return found;
}

enum class Access {
  Read,
  Overwrite, ///< The whole variable, whatever it held.
  Update,    ///< A part of it, or based on what it held.
  Escape,
};
using AccessVisitor = std::function<void(Variable &, Access)>;

void forEachAccess(const Expr &value, const AccessVisitor &visit);
/// Those of the statement itself, not of the ones inside it. A declaration overwrites.
void forEachOwnAccess(const Stmt &stmt, const AccessVisitor &visit);

/// In the order of their making, so that the output does not depend on addresses.
struct ByNumber {
  bool operator()(const Variable *a, const Variable *b) const { return a->number < b->number; }
};
using Variables = std::set<Variable *, ByNumber>;

template <class S> Variables variablesIn(const S &root) {
  Variables result;
  const AccessVisitor add = [&](Variable &variable, Access) { result.insert(&variable); };
  if constexpr (std::is_same_v<S, Expr>)
    forEachAccess(root, add);
  else
    forEachStmt(root, [&](const Stmt &stmt) { forEachOwnAccess(stmt, add); });
  return result;
}

/// Those that are declared in it count too.
template <class S> Variables writtenIn(const S &root) {
  Variables result;
  forEachStmt(root, [&](const Stmt &stmt) {
    forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
      if (access != Access::Read)
        result.insert(&variable);
    });
  });
  return result;
}

/// The variables that `stmt` changes and does not declare.
Variables outerTargets(const Stmt &stmt);
bool intersects(const Variables &a, const Variables &b);

/// The local variable or parameter that `lvalue` is, or is a part of.
Variable *rootOf(const Expr &lvalue);
/// The variable that a statement declares, or sets as its whole purpose.
Variable *targetOf(const Stmt &stmt);
/// For `v = value` or a declaration with a value; else null.
const Expr *valueAssigned(const Stmt &stmt);
/// For `v = v + amount`; else null.
const Expr *amountAdded(const Stmt &stmt);

/// With kWrites for a change to memory, but not to a variable.
Effects effectsOf(const Expr &value);
template <class S> Effects effectsIn(const S &root) {
  Effects result = 0;
  forEachStmt(root, [&](const Stmt &stmt) { result |= stmt.value ? effectsOf(*stmt.value) : 0; });
  return result;
}
/// Whether evaluating it changes nothing, not even a variable.
bool isPure(const Expr &value);

/// The initial value of each variable that keeps it. Parameters map to null.
std::map<const Variable *, const Expr *> findConstants(const Body &body);

/// Whether it is a chain of comparisons that are cheap, and give the same wherever they stand.
bool isFixedTest(const Expr &test, const std::map<const Variable *, const Expr *> &constants);

/// Whether they are written alike.
bool isSame(const Expr &a, const Expr &b);

/// Whether it matters to the statement which threads form a warp.
bool dependsOnWarps(const Stmt &stmt);

void replaceVariables(Body &body, const std::map<Variable *, Variable *> &replacements);

/// A copy in which the declared variables are new ones.
Body cloned(Body body, Plan &plan);

/// The threads that agree on the value, going by the levels that the variables have now.
Level levelOf(const Expr &value);
/// The threads that take the same way through an If or a Loop.
Level controlLevel(const Stmt &stmt);

/// A binary operation on constants, where the operands and the result fit every integer type that
/// arithmetic is done in.
std::optional<int64_t> compute(const std::string &op, int64_t left, int64_t right);

/// The right operand of an operator, as the user wrote it.
const Expr &withoutGuard(const Expr &operand);

/// Looks through conversions between integers of at least 32 bits.
const Expr &withoutIntegerCasts(const Expr &value);

} // namespace cu2cpp::plan
