// What a piece of a plan reads, writes and takes the address of. Every answer is worked out from
// the tree as it is now, so none goes stale when a pass rewrites it.
#pragma once

#include "Plan/Walk.h"

namespace cu2cpp::plan {

enum class Use {
  Load,
  Lend, ///< A call reads through its address, and forgets it.
  Store,
  LendToChange,
  Escape, ///< Its address becomes a value, which could go anywhere.
};

inline bool mayChange(Use use) { return use >= Use::Store; }

/// The variable, global or target of a pointer that a place is, or is a part of.
template <Is<Expr> E> E &rootOf(E &place) { return place.isPart() ? rootOf(place.base()) : place; }

/// The local or parameter that a place lies in, if it is written as such.
Variable *localOf(const Expr &place);
/// The same, unless that is memory.
Variable *registerOf(const Expr &place);

/// The place whose address a pointer is written as, if it is.
template <Is<Expr> E> E *addressedBy(E &pointer) {
  if (pointer.op == Op::Convert && pointer.type.isPointer() && pointer.inner().type.isPointer())
    return addressedBy(pointer.inner());
  return pointer.isAddress() ? &pointer.inner() : nullptr;
}

namespace detail {

template <class E, class Visit> void visitValue(E &value, const Visit &visit);

template <class E, class Visit> void visitPlace(E &place, Use use, const Visit &visit) {
  E *part = &place;
  for (; part->isPart(); part = &part->base())
    if (part->op != Op::Field)
      visitValue(part->index(), visit);
  for (E &operand : part->operands)
    visitValue(operand, visit);
  visit(place, use);
}

template <class E, class Visit> void visitValue(E &value, const Visit &visit) {
  if (value.isPlace())
    return visitPlace(value, Use::Load, visit);
  if (value.isAddress())
    return visitPlace(value.inner(), Use::Escape, visit);
  for (size_t i = 0; i < value.operands.size(); ++i) {
    const Passing passing = value.callee ? value.callee->passingOf(i) : Passing::Value;
    if (E *lent = passing != Passing::Value ? addressedBy(value.operands[i]) : nullptr)
      visitPlace(*lent, passing == Passing::Reads ? Use::Lend : Use::LendToChange, visit);
    else
      visitValue(value.operands[i], visit);
  }
}

} // namespace detail

/// Calls `visit(place, use)` for each whole place in a value, or in a statement's own operands, in
/// the order in which they are used.
template <class S, class Visit> void forEachOwnPlace(S &root, const Visit &visit) {
  if constexpr (Is<S, Expr>) {
    detail::visitValue(root, visit);
  } else {
    const bool stores =
        root.kind == Kind::Assign || root.kind == Kind::Combine || root.kind == Kind::Release;
    for (auto &operand : root.operands)
      if (stores && &operand == &root.target())
        detail::visitPlace(operand, Use::Store, visit);
      else
        detail::visitValue(operand, visit);
  }
}

enum class Access {
  Read,
  Overwrite, ///< The whole variable, whatever it held.
  Update,    ///< A part of it, or in a way that depends on what it held.
};

/// Calls `visit(variable, access)` for those of a value or of a statement itself, not of the
/// statements inside it. A declaration overwrites, and an address that escapes counts as an update.
template <class S, class Visit> void forEachOwnAccess(const S &root, const Visit &visit) {
  bool replaces = false;
  if constexpr (Is<S, Stmt>)
    replaces = root.kind == Kind::Assign;
  forEachOwnPlace(root, [&](const Expr &place, Use use) {
    if (const Expr &whole = rootOf(place); whole.op == Op::Variable)
      visit(*whole.variable, !mayChange(use)                                     ? Access::Read
                             : use == Use::Store && replaces && &whole == &place ? Access::Overwrite
                                                                                 : Access::Update);
  });
  const auto visitWarpWide = [&](const Expr &node) {
    if (node.variable && node.op != Op::Variable)
      visit(*node.variable, Access::Read);
    for (unsigned i = node.callee ? node.callee->laneResults : 0; i > 0; --i)
      visit(*node.operands[node.operands.size() - i].variable, Access::Update);
  };
  if constexpr (Is<S, Expr>) {
    forEachExpr(root, visitWarpWide);
  } else {
    for (const Expr &operand : root.operands)
      forEachExpr(operand, visitWarpWide);
    if (root.variable)
      visit(*root.variable, Access::Overwrite);
    for (Variable *exit : root.exits)
      visit(*exit, Access::Read);
  }
}

template <class S> Variables variablesIn(const S &root) {
  Variables result;
  forEachExpr(root, [&](const Expr &node) {
    if (node.variable)
      result.insert(node.variable);
  });
  if constexpr (!Is<S, Expr>)
    forEachStmt(root, [&](const Stmt &stmt) {
      if (stmt.variable)
        result.insert(stmt.variable);
      result.insert(stmt.exits.begin(), stmt.exits.end());
    });
  return result;
}

/// Those that are declared in it count too. Memory may also change in ways that name no variable.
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

/// The locals that it changes and does not declare.
template <class S> Variables outerTargets(const S &root) {
  Variables result = writtenIn(root);
  forEachStmt(root, [&](const Stmt &inner) {
    if (inner.variable)
      result.erase(inner.variable);
  });
  std::erase_if(result, [](const Variable *one) { return !one->isLocal(); });
  return result;
}

/// The locals and parameters that have a use for which `test` holds.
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

bool intersects(const Variables &a, const Variables &b);

/// The local that a Declare or an Assign sets, wholly or in part.
Variable *targetOf(const Stmt &stmt);
/// For `v = value`, or a Declare with a value, where v is not memory; else null.
const Expr *valueAssigned(const Stmt &stmt);

/// With kReads and kWrites for memory, which a variable is only if Variable::isMemory() says so.
Effects effectsOf(const Expr &value);
/// Those of the statement itself.
Effects ownEffectsOf(const Stmt &stmt);
template <class S> Effects effectsIn(const S &root) {
  Effects result = 0;
  forEachStmt(root, [&](const Stmt &stmt) { result |= ownEffectsOf(stmt); });
  return result;
}

/// Whether a call must be a statement of its own.
bool hasSideEffects(const Callee &callee);

/// The initial value of each variable that keeps it. Parameters map to null.
using Constants = std::map<const Variable *, const Expr *>;
Constants findConstants(const Body &body);

} // namespace cu2cpp::plan
