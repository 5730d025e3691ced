#include "Plan/Expr.h"

#include "Plan/Arithmetic.h"

#include <algorithm>

namespace cu2cpp::plan {

Expr leaf(Op op, Type type) {
  Expr result;
  result.op = op;
  result.type = type;
  return result;
}

Expr unary(Op op, Expr operand, Type type) {
  Expr result = leaf(op, type);
  result.operands.push_back(std::move(operand));
  return result;
}

Expr binary(Op op, Expr left, Expr right) {
  Expr result = leaf(op, left.type);
  if (result.isComparison())
    result.type = boolType();
  result.operands.reserve(2);
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

Expr literal(int64_t value, Type type) {
  Expr result = leaf(Op::Constant, type);
  result.bits = converted(value, longType(), type);
  if (isIntegral(type))
    result.constant = int64_t(result.bits);
  return result;
}

Expr read(Variable &variable) {
  Expr result = leaf(Op::Variable, variable.type);
  result.variable = &variable;
  return result;
}

Expr builtin(Builtin::Name name, Builtin::Axis axis) {
  Expr result = leaf(Op::Builtin, unsignedType());
  result.builtin = {name, axis};
  return result;
}

Expr select(Expr test, Expr ifTrue, Expr ifFalse) {
  Expr result = unary(Op::Select, std::move(test), ifTrue.type);
  result.operands.push_back(std::move(ifTrue));
  result.operands.push_back(std::move(ifFalse));
  return result;
}

Expr call(const Callee &callee, std::vector<Expr> operands, Type type) {
  Expr result = leaf(Op::Call, type);
  result.callee = &callee;
  result.operands = std::move(operands);
  return result;
}

Expr call(Intrinsic intrinsic, std::vector<Expr> operands, Type type) {
  return call(calleeFor(intrinsic), std::move(operands), type);
}

Expr convert(Expr value, Type type) {
  if (value.type == type)
    return value;
  if (value.op == Op::Constant && value.constant && !value.spelling && type.isInteger())
    return literal(*value.constant, type);
  Expr result = unary(Op::Convert, std::move(value), type);
  result.constant = foldedValue(result);
  return result;
}

Expr negate(Expr condition) {
  if (condition.op == Op::Not)
    return std::move(condition.inner());
  if (condition.op == Op::And || condition.op == Op::Or)
    return binary(condition.op == Op::And ? Op::Or : Op::And, negate(std::move(condition.left())),
                  negate(std::move(condition.right())));
  // A NaN fails a comparison and its opposite alike.
  if (condition.isComparison() && condition.left().type.isInteger())
    return binary(opposite(condition.op), std::move(condition.left()),
                  std::move(condition.right()));
  return unary(Op::Not, std::move(condition), boolType());
}

Expr subscript(Expr base, Expr index) {
  const Type element = base.type->element();
  const Op op = base.type.isArray() ? Op::Element : Op::Index;
  Expr result = binary(op, std::move(base), std::move(index));
  result.type = element;
  return result;
}

Expr dereference(Expr pointer) {
  const Type pointee = pointer.type->element();
  // A pointer to volatile says something of the access that the place may not.
  if (pointer.op == Op::Address && pointer.inner().type == pointee && !pointer.type->toVolatile)
    return std::move(pointer.inner());
  return unary(Op::Deref, std::move(pointer), pointee);
}

Op mirrored(Op comparison) {
  switch (comparison) {
  case Op::Less:
    return Op::Greater;
  case Op::Greater:
    return Op::Less;
  case Op::LessEqual:
    return Op::GreaterEqual;
  case Op::GreaterEqual:
    return Op::LessEqual;
  default:
    return comparison;
  }
}

Op opposite(Op comparison) {
  switch (comparison) {
  case Op::Less:
    return Op::GreaterEqual;
  case Op::GreaterEqual:
    return Op::Less;
  case Op::Greater:
    return Op::LessEqual;
  case Op::LessEqual:
    return Op::Greater;
  default:
    return comparison == Op::Equal ? Op::NotEqual : Op::Equal;
  }
}

bool isSame(const Expr &a, const Expr &b) {
  if (a.type != b.type)
    return false;
  if (a.constant && b.constant)
    return a.constant == b.constant;
  // Only the spelling tells one function's address from another's.
  if (a.op == Op::Constant && !a.type.is(TypeKind::Float) && a.spelling != b.spelling)
    return false;
  return a.op == b.op && a.variable == b.variable && a.global == b.global && a.field == b.field &&
         a.callee == b.callee && a.builtin == b.builtin && a.bits == b.bits &&
         a.stride == b.stride && std::ranges::equal(a.operands, b.operands, isSame);
}

const Expr &withoutIntegerCasts(const Expr &value) {
  return value.op == Op::Convert && value.type.isWideInteger() && value.inner().type.isWideInteger()
             ? withoutIntegerCasts(value.inner())
             : value;
}

} // namespace cu2cpp::plan
