#include "Plan/Analysis/Intervals.h"

#include <cmath>

namespace cu2cpp::plan {
namespace {

/// Whether it is made of the thread's place in the grid and of factors no larger than a block.
bool isThreadIndex(const Expr &exact) {
  return !anyExpr(exact, [](const Expr &node) {
    return node.op == Op::Variable || std::abs(node.constant.value_or(0)) > kMaxThreads;
  });
}

/// A bound on its size that holds in every launch; infinite if it may be negative or has none.
double boundOf(const Expr &exact) {
  if (exact.op == Op::Constant)
    return *exact.constant >= 0 ? double(*exact.constant) : HUGE_VAL;
  if (exact.op == Op::Builtin || exact.op == Op::Tx)
    return exact.is(Builtin::BlockIdx) || exact.is(Builtin::GridDim) ? INT32_MAX : kMaxThreads;
  if (exact.op == Op::Variable || exact.op == Op::Sub)
    return HUGE_VAL;
  const double left = boundOf(exact.left()), right = boundOf(exact.right());
  return exact.op == Op::Rem   ? right
         : exact.op == Op::Div ? left / right
         : exact.op == Op::Add ? left + right
                               : std::max(left, 1.0) * std::max(right, 1.0);
}

bool alwaysFits(const Expr &exact, Type type, bool natural) {
  if (exact.op == Op::Variable)
    return exact.variable->type == type && (!natural || !type->isSigned);
  return boundOf(exact) <= INT32_MAX;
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

/// For an operator whose right operand is a positive constant. In the result, `0 % n` stands for
/// any number below n.
std::optional<Expr> IntervalProver::expandDivision(const Expr &value) {
  const int64_t constant = *value.right().constant;
  const auto number = [](int64_t one) { return literal(one, longType()); };
  if (constant > INT32_MAX)
    return std::nullopt;
  if (value.op == Op::BitAnd || (value.op == Op::Rem && !value.type->isSigned))
    return binary(Op::Rem, number(0), number(constant + (value.op == Op::BitAnd)));
  const bool divides =
      value.op == Op::Div || value.op == Op::Rem || (value.op == Op::Shr && constant < 31);
  std::optional<Expr> left = divides ? demand(value.left(), true) : std::nullopt;
  if (!left)
    return std::nullopt;
  return value.op == Op::Rem ? binary(Op::Rem, number(0), number(constant))
                             : binary(Op::Div, std::move(*left),
                                      number(value.op == Op::Div ? constant : 1 << constant));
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
  if (value.isBinary() && value.right().constant.value_or(0) > 0 && value.op >= Op::Div)
    return expandDivision(value);
  if (value.op != Op::Add && value.op != Op::Sub && value.op != Op::Mul)
    return std::nullopt;
  subtracts_ = subtracts_ || value.op == Op::Sub;
  auto left = expandOperand(value.left(), value), right = expandOperand(value.right(), value);
  if (!left || !right)
    return std::nullopt;
  return binary(value.op, std::move(*left), std::move(*right));
}

} // namespace cu2cpp::plan
