#include "Plan/Analysis/CountedLoops.h"

#include "Plan/Analysis/Uses.h"
#include "Plan/Arithmetic.h"

namespace cu2cpp::plan {
namespace {

/// For `v = v op amount` on an integer, the right side.
const Expr *updateIn(const Stmt &stmt) {
  const Expr *value = stmt.kind == Kind::Assign ? valueAssigned(stmt) : nullptr;
  const Expr *next = value ? &withoutIntegerCasts(*value) : nullptr;
  return next && next->isBinary() && next->type.isInteger() &&
                 withoutIntegerCasts(next->left()).reads(targetOf(stmt))
             ? next
             : nullptr;
}

/// The value of an expression of constants and one variable.
std::optional<uint64_t> valueWith(const Expr &node, const Variable *variable, uint64_t value) {
  if (node.constant || node.reads(variable))
    return node.constant ? uint64_t(*node.constant) : value;
  if (node.op != Op::Convert && !(node.isBinary() && node.op < Op::And))
    return std::nullopt;
  const auto left = valueWith(node.left(), variable, value);
  if (!left || node.op == Op::Convert)
    return left ? std::optional(converted(*left, node.inner().type, node.type)) : left;
  const auto right = valueWith(node.right(), variable, value);
  return right ? std::optional(computed(node.op, *left, *right, node.left().type)) : right;
}

const Stmt *stepOf(const Stmt &loop, const Variable *counter) {
  const auto found = std::ranges::find(loop.step, counter, targetOf);
  return found == loop.step.end() ? nullptr : &*found;
}

} // namespace

bool CountedLoop::countsUp() const {
  return op == Op::Add && amount->constant.value_or(0) > 0 &&
         counter->type->bytes == tested->type->bytes;
}

std::optional<CountedLoop> asCounted(const Stmt &loop) {
  if (loop.kind != Kind::Loop || !loop.hasValue() || !loop.condition().isComparison())
    return std::nullopt;
  const Expr &tested = loop.condition().left();
  const Expr &named = withoutIntegerCasts(tested.op == Op::Affine ? tested.base() : tested);
  Variable *counter = named.op == Op::Variable ? named.variable : nullptr;
  const Stmt *step = counter ? stepOf(loop, counter) : nullptr;
  const Expr *next = step ? updateIn(*step) : nullptr;
  if (!next || writtenIn(loop.body).contains(counter) ||
      std::ranges::count_if(loop.step,
                            [&](const Stmt &one) { return writtenIn(one).contains(counter); }) != 1)
    return std::nullopt;
  const auto own = std::ranges::find(loop.init, counter, &Stmt::variable);
  return CountedLoop{counter,
                     own == loop.init.end() ? nullptr : valueAssigned(*own),
                     loop.condition().op,
                     &tested,
                     &loop.condition().right(),
                     next->op,
                     &next->right()};
}

std::optional<unsigned> tripCount(const Stmt &loop, unsigned most) {
  const std::optional<CountedLoop> counted = asCounted(loop);
  if (!counted || !counted->start)
    return std::nullopt;
  const Expr &next = stepOf(loop, counted->counter)->value();
  std::optional<uint64_t> value = valueWith(*counted->start, nullptr, 0);
  for (unsigned rounds = 0; value && rounds <= most; ++rounds) {
    const std::optional<uint64_t> goesOn = valueWith(loop.condition(), counted->counter, *value);
    if (goesOn != 1U)
      return goesOn ? std::optional(rounds) : std::nullopt;
    value = valueWith(next, counted->counter, *value);
  }
  return std::nullopt;
}

const Expr *amountAdded(const Stmt &stmt) {
  const Expr *next = updateIn(stmt);
  return next && next->op == Op::Add ? &next->right() : nullptr;
}

} // namespace cu2cpp::plan
