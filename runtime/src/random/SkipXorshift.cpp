// Skip-ahead for XORWOW. A step is linear over GF(2), so n steps are the polynomial x^n, taken
// modulo the step's characteristic polynomial and evaluated at the step.
#include <cu2cpp/random/generators.h>

#include <algorithm>
#include <array>
#include <bitset>

namespace cu2cpp::random {
namespace {

constexpr unsigned kWords = 5, kDegree = 32 * kWords, kSubsequenceShift = 67;
constexpr unsigned kDigitBits = 8, kDigitValues = 1U << kDigitBits, kDigits = 64 / kDigitBits;

/// Bit i is the coefficient of x^i.
using Polynomial = std::bitset<kDegree>;

Polynomial multiply(Polynomial left, const Polynomial &right) {
  // x^160 modulo the characteristic polynomial, which Berlekamp-Massey finds from any output bit.
  static const Polynomial kOverflow = Polynomial(0x00000f0e) << 128 |
                                      Polynomial(0x0f3c003500062121) << 64 |
                                      Polynomial(0x0861003000060001);
  Polynomial product;
  for (unsigned i = 0; i < kDegree; ++i) {
    if (right[i])
      product ^= left;
    const bool overflows = left[kDegree - 1];
    left <<= 1;
    if (overflows)
      left ^= kOverflow;
  }
  return product;
}

void evaluate(const Polynomial &polynomial, unsigned *words) {
  // The state after i steps is words i to i + 4 of one sequence.
  std::array<unsigned, kDegree + kWords> sequence;
  std::array<unsigned, kWords> state, sum{};
  std::copy_n(words, kWords, state.begin());
  std::copy_n(words, kWords, sequence.begin());
  for (unsigned i = 0; i < kDegree; ++i)
    sequence[i + kWords] = stepXorshift(state.data());
  for (unsigned i = 0; i < kDegree; ++i) {
    const unsigned mask = polynomial[i] ? ~0U : 0;
    for (unsigned word = 0; word < kWords; ++word)
      sum[word] ^= sequence[i + word] & mask;
  }
  std::ranges::copy(sum, words);
}

/// Jumps by any 64-bit multiple of 2^shift steps, one base-256 digit at a time.
class Jumps {
public:
  explicit Jumps(unsigned shift) {
    Polynomial unit = 2;
    for (unsigned i = 0; i < shift; ++i)
      unit = multiply(unit, unit);
    for (auto &powers : powers_) {
      powers[0] = 1;
      for (unsigned value = 1; value < kDigitValues; ++value)
        powers[value] = multiply(powers[value - 1], unit);
      unit = multiply(powers.back(), unit);
    }
  }

  void jump(unsigned *words, unsigned long long count) const {
    for (unsigned digit = 0; count; ++digit, count /= kDigitValues)
      if (count % kDigitValues)
        evaluate(powers_[digit][count % kDigitValues], words);
  }

private:
  std::array<std::array<Polynomial, kDigitValues>, kDigits> powers_;
};

} // namespace

void skipXorshift(unsigned *words, unsigned long long subsequences, unsigned long long steps) {
  if (subsequences) {
    static const Jumps kBySubsequences(kSubsequenceShift);
    kBySubsequences.jump(words, subsequences);
  }
  if (steps) {
    static const Jumps kBySteps(0);
    kBySteps.jump(words, steps);
  }
}

} // namespace cu2cpp::random
