// Arithmetic in a chosen rounding direction.
#include <cu2cpp/math/library.h>
#include <cu2cpp/math/rounding.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <limits>

namespace cu2cpp::inline v1::math {
namespace {

template <class F> F apply(Operation operation, F a, F b, F c) {
  switch (operation) {
  case Operation::Add:
    return a + b;
  case Operation::Multiply:
    return a * b;
  case Operation::Divide:
    return a / b;
  case Operation::SquareRoot:
    return std::sqrt(a);
  case Operation::MultiplyAdd:
    break;
  }
  return std::fma(a, b, c);
}

/// Serves any operands, but takes many times as long as the operation.
template <class F> F bySwitching(detail::Rounding mode, Operation operation, F a, F b, F c) {
  static constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  // The volatile accesses keep the operation between the two switches.
  const volatile F first = a;
  const int before = std::fegetround();
  std::fesetround(kModes[static_cast<size_t>(mode)]);
  const volatile F result = apply<F>(operation, first, b, c);
  std::fesetround(before);
  return result;
}

/// Whether it is far enough from both ends of the range for a rounding error to be a number too.
template <class F> bool isOrdinary(F value) {
  using Limits = std::numeric_limits<F>;
  return std::abs(value) > Limits::min() / Limits::epsilon() / Limits::epsilon() &&
         std::abs(value) < Limits::max() / 4;
}

/// Has the sign of the exact result less `nearest`.
template <class F> F residue(Operation operation, F a, F b, F nearest) {
  if (operation == Operation::Add)
    return exactSum(a, b).low;
  if (operation == Operation::Multiply)
    return std::fma(a, b, -nearest);
  const F divisor = operation == Operation::Divide ? b : nearest;
  return std::fma(-nearest, divisor, a) * std::copysign(F(1), divisor);
}

template <class F> F applyIn(detail::Rounding mode, Operation operation, F a, F b, F c) {
  const F nearest = apply(operation, a, b, c);
  if (operation == Operation::MultiplyAdd || !isOrdinary(nearest) || !isOrdinary(a))
    return bySwitching(mode, operation, a, b, c);
  const F lost = residue(operation, a, b, nearest);
  const int step = detail::stepFromNearest(mode, std::signbit(nearest), lost > 0, lost < 0);
  return fromBits<F>(bitsOf(nearest) + Bits<F>(step));
}

} // namespace

float directed(detail::Rounding mode, Operation operation, float a, float b, float c) noexcept {
  return applyIn(mode, operation, a, b, c);
}

double directed(detail::Rounding mode, Operation operation, double a, double b, double c) noexcept {
  return applyIn(mode, operation, a, b, c);
}

} // namespace cu2cpp::inline v1::math
