// Arithmetic in a chosen rounding direction, by switching the processor's for one operation.
#include <cu2cpp/math/library.h>

#include <array>
#include <cfenv>
#include <cmath>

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

template <class F> F applyIn(detail::Rounding mode, Operation operation, F a, F b, F c) {
  static constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  // The volatile accesses keep the operation between the two switches.
  const volatile F first = a;
  const int before = std::fegetround();
  std::fesetround(kModes[static_cast<size_t>(mode)]);
  const volatile F result = apply<F>(operation, first, b, c);
  std::fesetround(before);
  return result;
}

} // namespace

float directed(detail::Rounding mode, Operation operation, float a, float b, float c) noexcept {
  return applyIn(mode, operation, a, b, c);
}

double directed(detail::Rounding mode, Operation operation, double a, double b, double c) noexcept {
  return applyIn(mode, operation, a, b, c);
}

} // namespace cu2cpp::inline v1::math
