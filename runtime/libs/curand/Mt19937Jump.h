// MT19937's recurrence, and jumps far ahead in it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cu2cpp::rng::mt19937 {

constexpr size_t kStateWords = 624;

/// Consecutive words of the sequence, before tempering.
using State = std::array<unsigned, kStateWords>;

/// Fills `sequence`, which is at least as long, with the state and the words that follow it.
void extend(const State &state, std::span<unsigned> sequence);

/// A step is linear over GF(2), so n steps are the polynomial x^n, taken modulo the step's
/// characteristic polynomial and evaluated at the step.
class Jump {
public:
  static Jump ofPowerOfTwo(size_t exponent);
  Jump doubled() const;
  /// Every word of `state` must have come from the recurrence, and none from the seeding.
  State from(const State &state) const;

private:
  std::vector<uint64_t> coefficients_; ///< Bit i is that of x^i.
};

} // namespace cu2cpp::rng::mt19937
