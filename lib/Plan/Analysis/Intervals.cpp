#include "Plan/Analysis/Intervals.h"

namespace cu2cpp::plan {
namespace {

/// Whether it is made of the thread's place in the grid and of factors no larger than a block.
bool isThreadIndex(const Expr &exact) {
  return !anyExpr(exact, [](const Expr &node) {
    return node.op == Op::Variable || std::abs(node.constant.value_or(0)) > kMaxThreads;
  });
}

/// Whether it fits any type that arithmetic is done in, in every launch.
bool alwaysFits(const Expr &exact, Type type, bool natural) {
  if (exact.op == Op::Variable)
    return exact.variable->type == type && (!natural || !type->isSigned);
  if (exact.op == Op::Constant)
    return *exact.constant >= 0 && *exact.constant <= INT32_MAX;
  return exact.operands.empty();
}

} // namespace

const Expr &asAddend(const Expr &operand) {
  return operand.op == Op::Convert && operand.type.is(TypeKind::Unsigned) &&
                 operand.inner().type.is(TypeKind::Signed) &&
                 operand.type->bytes == operand.inner().type->bytes
             ? operand.inner()
             : operand;
}

void IntervalProver::start(const Predicate *isAffine) {
  isAffine_ = isAffine;
  proof_ = Requirements();
  subtracts_ = false;
  size_ = 0;
}

Proof IntervalProver::isExact(const Expr &value, const Predicate &isAffine) {
  start(&isAffine);
  const auto expanded = demand(value, false);
  return expanded ? proof_ : std::nullopt;
}

Proof IntervalProver::isNatural(const Expr &value) {
  start(nullptr);
  return demand(value, true) ? proof_ : std::nullopt;
}

Proof IntervalProver::leavesRoom(const Expr &value, int64_t room) {
  start(nullptr);
  return demand(value, false) && demand(value, false, room) ? proof_ : std::nullopt;
}

/// Sums and products wrap in the same way whatever their sign, so only a result must fit.
std::optional<Expr> IntervalProver::demand(const Expr &value, bool natural, int64_t room) {
  const bool outer = std::exchange(subtracts_, false);
  std::optional<Expr> exact = expand(value);
  natural = natural || !value.type->isSigned;
  if (!exact || (natural && subtracts_))
    return std::nullopt;
  subtracts_ = subtracts_ || outer;
  Requirement test;
  test.kind = natural && value.type->isSigned ? Requirement::Natural : Requirement::Fits;
  test.type = value.type;
  test.routine = isThreadIndex(*exact);
  test.operands = {room ? binary(Op::Add, *exact, literal(room, longType())) : *exact};
  if (!alwaysFits(test.operands[0], value.type, natural) && !(value.constant && !room))
    proof_ = together(std::move(proof_), plan_.assume(std::move(test)));
  return exact;
}

std::optional<Expr> IntervalProver::expandOperand(const Expr &operand, const Expr &user) {
  // The base takes in the true value of such an operand, which is the exact one only if it fits.
  if (isAffine_ && (*isAffine_)(user) && !(*isAffine_)(operand))
    return demand(asAddend(operand), false);
  return operand.type->bytes < user.type->bytes ? demand(operand, false) : expand(operand);
}

std::optional<Expr> IntervalProver::expand(const Expr &value) {
  constexpr unsigned kLargest = 200;
  if (!value.type.isWideInteger() || ++size_ > kLargest)
    return std::nullopt;
  if (value.constant) {
    subtracts_ = subtracts_ || *value.constant < 0;
    return literal(*value.constant, longType());
  }
  if (value.op == Op::Builtin || value.op == Op::Tx)
    return value;
  if (const auto known = constants_.find(value.variable);
      value.op == Op::Variable && known != constants_.end())
    return known->second ? expand(*known->second) : value;
  if (value.op == Op::Convert)
    return expandOperand(value.inner(), value);
  if (value.op != Op::Add && value.op != Op::Sub && value.op != Op::Mul)
    return std::nullopt;
  subtracts_ = subtracts_ || value.op == Op::Sub;
  auto left = expandOperand(value.left(), value), right = expandOperand(value.right(), value);
  if (!left || !right)
    return std::nullopt;
  return binary(value.op, std::move(*left), std::move(*right));
}

} // namespace cu2cpp::plan
