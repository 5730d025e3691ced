#include "Plan/Arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cu2cpp::plan {
namespace {

double asReal(uint64_t bits) { return std::bit_cast<double>(bits); }

uint64_t rounded(double value, Type type) {
  return std::bit_cast<uint64_t>(type->bytes == sizeof(float) ? double(float(value)) : value);
}

/// As cu2cpp/arithmetic.h has it: types narrower than int wrap from the saturated 32-bit value.
uint64_t saturated(double value, Type from, Type to) {
  const int bits = 8 * std::max(int(to->bytes), 4);
  const uint64_t top = uint64_t(1) << (bits - 1);
  if (std::isnan(value))
    return from->bytes == 4 && bits == 32 ? 0 : top;
  if (value >= std::ldexp(1.0, bits - to->isSigned))
    return to->isSigned ? top - 1 : 2 * top - 1;
  return to->isSigned ? uint64_t(int64_t(std::max(value, -std::ldexp(1.0, bits - 1))))
                      : uint64_t(std::max(value, 0.0));
}

template <class T> bool compared(Op op, T left, T right) {
  switch (op) {
  case Op::Less:
    return left < right;
  case Op::LessEqual:
    return left <= right;
  case Op::Greater:
    return left > right;
  case Op::GreaterEqual:
    return left >= right;
  default:
    return (left == right) == (op == Op::Equal);
  }
}

uint64_t divided(Op op, uint64_t left, uint64_t right, Type type) {
  if (right == 0)
    return type->bytes == 8 && left >> 32 == 0 ? UINT32_MAX : UINT64_MAX;
  const uint64_t quotient = !type->isSigned       ? left / right
                            : right == UINT64_MAX ? -left
                                                  : uint64_t(int64_t(left) / int64_t(right));
  return op == Op::Div ? quotient : left - quotient * right;
}

uint64_t shifted(Op op, uint64_t value, uint32_t count, Type type) {
  if (op == Op::Shr && type->isSigned)
    return int64_t(value) >> std::min(count, 63U);
  return count >= 8 * type->bytes ? 0 : op == Op::Shl ? value << count : value >> count;
}

uint64_t onIntegers(Op op, uint64_t left, uint64_t right, Type type) {
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Sub:
    return left - right;
  case Op::Mul:
    return left * right;
  case Op::Div:
  case Op::Rem:
    return divided(op, left, right, type);
  case Op::Shl:
  case Op::Shr:
    return shifted(op, left, right, type);
  case Op::BitAnd:
    return left & right;
  case Op::BitOr:
    return left | right;
  default:
    return left ^ right;
  }
}

} // namespace

bool isIntegral(Type type) { return type->kind >= TypeKind::Bool && type->kind <= TypeKind::Enum; }

uint64_t wrapped(uint64_t value, Type type) {
  const size_t unused = 64 - 8 * std::clamp<size_t>(type->bytes, 1, 8);
  return type->isSigned ? uint64_t(int64_t(value << unused) >> unused) : value << unused >> unused;
}

uint64_t converted(uint64_t value, Type from, Type to) {
  const bool fromReal = from.is(TypeKind::Float);
  if (to.is(TypeKind::Bool))
    return fromReal ? asReal(value) != 0 : value != 0;
  if (!to.is(TypeKind::Float))
    return wrapped(fromReal ? saturated(asReal(value), from, to) : value, to);
  if (fromReal)
    return rounded(asReal(value), to);
  // By way of a double, a long would be rounded twice.
  if (to->bytes == sizeof(float))
    return rounded(from->isSigned ? float(int64_t(value)) : float(value), to);
  return rounded(from->isSigned ? double(int64_t(value)) : double(value), to);
}

uint64_t computed(Op op, uint64_t value, Type type) {
  if (op == Op::Not)
    return value == 0;
  if (type.is(TypeKind::Float))
    return rounded(-asReal(value), type);
  return wrapped(op == Op::Negate ? -value : ~value, type);
}

uint64_t computed(Op op, uint64_t left, uint64_t right, Type type) {
  const bool compares = op >= Op::Less;
  if (!type.is(TypeKind::Float))
    return !compares        ? wrapped(onIntegers(op, left, right, type), type)
           : type->isSigned ? compared<int64_t>(op, left, right)
                            : compared(op, left, right);
  const double a = asReal(left), b = asReal(right);
  if (compares)
    return compared(op, a, b);
  return rounded(op == Op::Add   ? a + b
                 : op == Op::Sub ? a - b
                 : op == Op::Mul ? a * b
                                 : a / b,
                 type);
}

std::optional<int64_t> foldedValue(const Expr &node) {
  if (!isIntegral(node.type) || node.op < Op::Convert || node.op > Op::Select ||
      !std::ranges::all_of(node.operands, [](const Expr &one) { return one.constant.has_value(); }))
    return std::nullopt;
  const uint64_t first = *node.operands[0].constant, last = *node.operands.back().constant;
  switch (node.op) {
  case Op::Convert:
    return converted(first, node.inner().type, node.type);
  case Op::And:
    return first && last;
  case Op::Or:
    return first || last;
  case Op::Select:
    return first ? *node.ifTrue().constant : last;
  default:
    return node.isBinary() ? computed(node.op, first, last, node.left().type)
                           : computed(node.op, first, node.type);
  }
}

} // namespace cu2cpp::plan
