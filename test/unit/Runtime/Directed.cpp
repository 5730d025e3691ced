// Arithmetic in a named direction gives what the processor gives when it rounds that way.
#include <cu2cpp/math/library.h>

#include "Catch.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

namespace {

using cu2cpp::detail::Rounding;
using cu2cpp::math::Operation;

template <class F> F byProcessor(int direction, Operation operation, F a, F b) {
  std::fesetround(direction);
  const volatile F result = operation == Operation::Add        ? a + b
                            : operation == Operation::Multiply ? a * b
                            : operation == Operation::Divide   ? a / b
                                                               : std::sqrt(a);
  std::fesetround(FE_TONEAREST);
  return result;
}

/// Half of the pairs have any bits; the others are close in size, or have few digits.
template <class F, class Bits> int mismatches(Rounding mode, int direction) {
  std::mt19937_64 random(1);
  int count = 0;
  for (int i = 0; i < 20000; ++i) {
    const F a = i % 4 == 3 ? F(random() % 9) : std::bit_cast<F>(Bits(random()));
    const F b = i % 2 ? a * F(int(random() % 33) - 16) / 4 : std::bit_cast<F>(Bits(random()));
    for (const Operation operation :
         {Operation::Add, Operation::Multiply, Operation::Divide, Operation::SquareRoot}) {
      const F ours = cu2cpp::math::directed(mode, operation, a, b, F());
      const F wanted = byProcessor(direction, operation, a, b);
      count += std::isnan(wanted) ? !std::isnan(ours)
                                  : std::bit_cast<Bits>(ours) != std::bit_cast<Bits>(wanted);
    }
  }
  return count;
}

} // namespace

TEST_CASE("directed arithmetic rounds as the processor does") {
  for (const auto &[mode, direction] :
       {std::pair(Rounding::rz, FE_TOWARDZERO), std::pair(Rounding::ru, FE_UPWARD),
        std::pair(Rounding::rd, FE_DOWNWARD)}) {
    CHECK(mismatches<float, uint32_t>(mode, direction) == 0);
    CHECK(mismatches<double, uint64_t>(mode, direction) == 0);
  }
}
