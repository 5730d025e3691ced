#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {
namespace {

bool staysInBounds(const Expr &element) {
  const int64_t index = element.index().constant.value_or(-1);
  return index >= 0 && size_t(index) < element.base().type->count;
}

std::optional<Origin> joined(std::optional<Origin> a, std::optional<Origin> b) {
  if (!a || !b || *a == *b)
    return a ? std::move(a) : std::move(b);
  return a->kind == Origin::Shared && b->kind == Origin::Shared ? Origin{Origin::Shared, {}}
                                                                : Origin();
}

/// Whether a launch can name the same place, since no index in it depends on the thread.
bool liesInParameter(const Expr &place) {
  const Variable *whole = registerOf(place);
  return whole && whole->kind == Variable::Parameter && !anyExpr(place, [](const Expr &node) {
           return node.op == Op::View || (node.op == Op::Element && !staysInBounds(node));
         });
}

bool isRestrict(const Origin &origin) {
  return origin.kind == Origin::Argument && origin.root->op == Op::Variable &&
         origin.root->variable->isRestrict;
}

/// All `extern __shared__` arrays start at one address, and one outside the kernel may be such.
bool hasOwnBytes(const Origin &shared) {
  return shared.root && shared.root->variable && shared.root->variable->kind == Variable::Shared;
}

} // namespace

bool canSpeculate(const Expr &value) {
  return effectsOf(value) == 0 && !anyExpr(value, [](const Expr &node) {
           if (node.op == Op::Element)
             return !staysInBounds(node);
           if (node.op == Op::Call)
             return !node.callee->isTotal || isWarpOperation(node.intrinsic());
           // A division is left unguarded only if its divisor is never zero.
           return node.op == Op::View || node.op == Op::Active;
         });
}

bool isInvariant(const Expr &value, const Variables &written, Effects effects) {
  return !intersects(variablesIn(value), written) &&
         !((effectsOf(value) & effect::kReads) && (effects & effect::kSideEffects));
}

bool isFixedTest(const Expr &test, const Constants &constants) {
  constexpr unsigned kMostNodes = 60;
  unsigned nodes = 0;
  return test.isBinary() && test.type.is(TypeKind::Bool) && !anyExpr(test, [&](const Expr &node) {
           const bool cheap = node.op == Op::Variable ? constants.contains(node.variable)
                              : node.isBinary()       ? node.op != Op::Div && node.op != Op::Rem
                                                : node.op >= Op::Constant && node.op <= Op::Convert;
           return !cheap || !(node.type.isInteger() || node.type.is(TypeKind::Bool)) ||
                  ++nodes > kMostNodes;
         });
}

void Footprint::add(const Stmt &stmt) {
  named_.merge(variablesIn(stmt));
  written_.merge(writtenIn(stmt));
  effects_ |= effectsIn(stmt);
}

bool Footprint::canReorder(const Stmt &later) const {
  // A load of data must stay behind that of the flag which announces it.
  const bool overtakes =
      (effects_ & effect::kReads) && anyExpr(later, [](const Expr &node) {
        return (node.op == Op::Deref || node.op == Op::Index) && node.base().type->toVolatile;
      });
  return !overtakes && !named_.contains(targetOf(later)) &&
         std::ranges::all_of(later.operands,
                             [&](const Expr &one) { return isInvariant(one, written_, effects_); });
}

bool Origin::operator==(const Origin &other) const {
  return kind == other.kind && root.has_value() == other.root.has_value() &&
         (!root || isSame(*root, *other.root));
}

Aliases::Aliases(Plan &plan) : plan_(plan) {
  for (bool changed = true; std::exchange(changed, false);)
    forEachStmt(plan.body, [&](const Stmt &stmt) {
      forEachOwnAccess(stmt, [&](const Variable &variable, Access access) {
        if (access == Access::Read || variable.kind != Variable::Value ||
            !variable.type.isPointer() || !stmt.hasValue())
          return;
        const Expr *value = targetOf(stmt) == &variable ? valueAssigned(stmt) : nullptr;
        const auto known = pointers_.find(&variable);
        const std::optional<Origin> old =
            known == pointers_.end() ? std::nullopt : std::optional(known->second);
        if (const auto now = joined(old, value ? trace(*value) : Origin()); now != old) {
          pointers_[&variable] = *now;
          changed = true;
        }
      });
    });
}

std::optional<Origin> Aliases::tracePlace(const Expr &place) const {
  const Expr &whole = rootOf(place);
  if (whole.op == Op::Variable)
    return Origin{whole.variable->isShared()                ? Origin::Shared
                  : whole.variable->kind == Variable::Table ? Origin::Constant
                                                            : Origin::Local,
                  whole};
  if (whole.op != Op::Global)
    return trace(whole.base());
  constexpr Origin::Kind kBySpace[] = {Origin::Unknown, Origin::Global, Origin::Constant,
                                       Origin::Shared};
  return whole.global->space == Global::Unknown ? Origin()
                                                : Origin{kBySpace[whole.global->space], whole};
}

std::optional<Origin> Aliases::trace(const Expr &pointer) const {
  if (pointer.isAddress())
    return tracePlace(pointer.inner());
  if (pointer.isPlace() && liesInParameter(pointer))
    return Origin{Origin::Argument, pointer};
  if (pointer.op == Op::Variable && pointer.variable->kind == Variable::Value) {
    const auto known = pointers_.find(pointer.variable);
    return known == pointers_.end() ? std::nullopt : std::optional(known->second);
  }
  if (pointer.op == Op::Select)
    return joined(trace(pointer.ifTrue()), trace(pointer.ifFalse()));
  // Arithmetic cannot lead from one object into another.
  const bool derived = pointer.op == Op::Convert || pointer.op == Op::Add ||
                       pointer.op == Op::Sub || pointer.op == Op::Affine;
  return derived && pointer.base().type.isPointer() ? trace(pointer.base()) : Origin();
}

Origin Aliases::originOfPointer(const Expr &pointer) const {
  return trace(pointer).value_or(Origin());
}

Origin Aliases::originOfPlace(const Expr &place) const {
  return tracePlace(place).value_or(Origin());
}

std::vector<MemoryAccess> Aliases::accessesOf(const Stmt &stmt) const {
  std::vector<MemoryAccess> result;
  const auto addCall = [&](const Expr &call) {
    const Intrinsic intrinsic = call.intrinsic();
    if (isAtomic(intrinsic) || atomicBehind(intrinsic))
      return result.push_back({originOfPointer(call.operands[0]), true, nullptr});
    if (const Effects effects = call.callee->effects; effects & (effect::kReads | effect::kWrites))
      result.push_back({Origin(), (effects & effect::kWrites) != 0, nullptr});
    for (size_t i = 0; i < call.operands.size(); ++i)
      if (const Passing passing = call.callee->passingOf(i); passing != Passing::Value)
        if (const Expr *lent = addressedBy(call.operands[i]); !lent || !registerOf(*lent))
          result.push_back(
              {originOfPointer(call.operands[i]), passing == Passing::Changes, nullptr});
  };
  if (stmt.kind == Kind::Release)
    return result;
  forEachOwnPlace(stmt, [&](const Expr &place, Use use) {
    if ((use == Use::Load || use == Use::Store) && !registerOf(place))
      result.push_back({originOfPlace(place), use == Use::Store, &place});
  });
  for (const Expr &operand : stmt.operands)
    forEachExpr(operand, [&](const Expr &node) {
      if (node.callee)
        addCall(node);
    });
  if (stmt.variable && stmt.variable->isMemory() && stmt.hasValue())
    result.push_back({{Origin::Local, read(*stmt.variable)}, true, nullptr});
  std::ranges::partition(result, [](const MemoryAccess &one) { return !one.writes; });
  return result;
}

std::optional<Expr> Aliases::addressIn(const Origin &origin) const {
  if (origin.kind == Origin::Argument)
    return origin.root;
  if (origin.kind == Origin::Global)
    return unary(Op::Address, *origin.root, Type());
  return std::nullopt;
}

Proof Aliases::apart(const Origin &a, const Origin &b) const {
  // Only a pair of accesses with a write among them is asked about.
  if (a.kind == Origin::Constant || b.kind == Origin::Constant)
    return Requirements();
  if (a.kind == Origin::Unknown || b.kind == Origin::Unknown || a == b)
    return std::nullopt;
  if (a.kind == Origin::Shared && b.kind == Origin::Shared)
    return a.root && b.root && (hasOwnBytes(a) || hasOwnBytes(b)) ? Proof(Requirements())
                                                                  : std::nullopt;
  const std::optional<Expr> first = addressIn(a), second = addressIn(b);
  if (!first || !second || (a.kind == Origin::Global && b.kind == Origin::Global) ||
      isRestrict(a) || isRestrict(b))
    return Requirements();
  const auto order = [](const Expr &address) {
    const Variable *whole = address.isPlace() ? localOf(address) : nullptr;
    return whole ? whole->number : 0;
  };
  Requirement test;
  test.kind = Requirement::Disjoint;
  test.operands = {*first, *second};
  if (order(*first) > order(*second))
    std::swap(test.operands[0], test.operands[1]);
  return plan_.assume(std::move(test));
}

Proof Aliases::intCanIndex(const Expr &array) const {
  constexpr size_t kFewElements = size_t(1) << 30;
  const Origin origin = array.type.isArray() ? originOfPlace(array) : originOfPointer(array);
  // Not so for an array in a struct, which may be declared with one element and allocated with
  // more.
  const bool declaredSmall = (origin.kind == Origin::Global || origin.kind == Origin::Constant) &&
                             origin.root->type->bytes != 0 &&
                             origin.root->type->bytes < kFewElements;
  if (origin.kind == Origin::Shared || origin.kind == Origin::Local || declaredSmall)
    return Requirements();
  Requirement test;
  test.kind = Requirement::SmallArray;
  test.elementBytes = std::max<size_t>(array.type->element()->bytes, 1);
  if (std::optional<Expr> address = addressIn(origin))
    test.operands.push_back(std::move(*address));
  return plan_.assume(std::move(test));
}

} // namespace cu2cpp::plan
