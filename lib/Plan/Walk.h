// Ways through the tree of a plan. Each takes an expression, a statement or a body, const or not.
#pragma once

#include "Plan/Plan.h"

#include <algorithm>
#include <utility>

namespace cu2cpp::plan {

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

/// Visits statements, parents first.
template <class S, class Visit> void forEachStmt(S &root, const Visit &visit) {
  if constexpr (Is<S, Body>) {
    for (auto &one : root)
      forEachStmt(one, visit);
  } else {
    visit(root);
    for (auto *part : root.parts())
      forEachStmt(*part, visit);
  }
}

/// Visits expression nodes, parents first.
template <class S, class Visit> void forEachExpr(S &root, const Visit &visit) {
  if constexpr (Is<S, Expr>) {
    visit(root);
    for (auto &operand : root.operands)
      forEachExpr(operand, visit);
  } else {
    forEachStmt(root, [&](auto &stmt) {
      for (auto &operand : stmt.operands)
        forEachExpr(operand, visit);
    });
  }
}

/// Visits expression nodes, operands first, so that the visitor may replace the node.
template <class S, class Visit> void rewriteExprs(S &root, const Visit &visit) {
  if constexpr (Is<S, Expr>) {
    for (Expr &operand : root.operands)
      rewriteExprs(operand, visit);
    visit(root);
  } else {
    forEachStmt(root, [&](Stmt &stmt) {
      for (Expr &operand : stmt.operands)
        rewriteExprs(operand, visit);
    });
  }
}

/// Visits bodies, the innermost first, so that the visitor may change their statements.
template <class Visit> void forEachBody(Body &root, const Visit &visit) {
  for (Stmt &stmt : root)
    for (Body *part : stmt.parts())
      if (!part->empty())
        forEachBody(*part, visit);
  visit(root);
}

template <class S, class Test> bool anyStmt(const S &root, const Test &test) {
  if constexpr (Is<S, Body>)
    return std::ranges::any_of(root, [&](const Stmt &one) { return anyStmt(one, test); });
  else
    return test(root) ||
           std::ranges::any_of(root.parts(), [&](const Body *one) { return anyStmt(*one, test); });
}

template <class S, class Test> bool anyExpr(const S &root, const Test &test) {
  const auto inOperands = [&](const auto &node) {
    return std::ranges::any_of(node.operands, [&](const Expr &one) { return anyExpr(one, test); });
  };
  if constexpr (Is<S, Expr>)
    return test(root) || inOperands(root);
  else
    return anyStmt(root, inOperands);
}

template <class S> bool contains(const S &root, Kind kind) {
  return anyStmt(root, [&](const Stmt &stmt) { return stmt.kind == kind; });
}

template <class S> size_t countStmts(const S &root) {
  size_t count = 0;
  forEachStmt(root, [&](const Stmt &) { ++count; });
  return count;
}

using Renaming = std::map<Variable *, Variable *>;

/// Declarations are renamed too.
template <class S> void rename(S &root, const Renaming &renaming) {
  const auto replace = [&](Variable *&variable) {
    if (const auto found = variable ? renaming.find(variable) : renaming.end();
        found != renaming.end())
      variable = found->second;
  };
  forEachExpr(root, [&](Expr &node) { replace(node.variable); });
  forEachStmt(root, [&](Stmt &stmt) {
    replace(stmt.variable);
    std::ranges::for_each(stmt.exits, replace);
  });
}

/// A copy in which the declared variables are new ones.
inline Body cloned(Body body, Plan &plan) {
  Renaming copies;
  forEachStmt(body, [&](Stmt &stmt) {
    stmt.comment.clear();
    if (stmt.variable)
      copies[stmt.variable] = &plan.addCopy(*stmt.variable);
  });
  rename(body, copies);
  return body;
}

} // namespace cu2cpp::plan
