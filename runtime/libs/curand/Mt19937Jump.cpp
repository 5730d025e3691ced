// Polynomial arithmetic for jumps in MT19937's sequence.
#include "Mt19937Jump.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <utility>

namespace cu2cpp::rng::mt19937 {
namespace {

constexpr size_t kMiddle = 397, kDegree = 19937, kLimbs = kDegree / 64 + 1;
constexpr unsigned kTwistRow = 0x9908b0df;

/// The exponents of the characteristic polynomial's terms, but for the highest. The formula is from
/// the appendix of Matsumoto and Nishimura's paper, in Horner's form.
std::vector<size_t> lowerTerms() {
  std::bitset<kDegree + 1> polynomial = 1;
  for (unsigned bit = 0; bit < 32; ++bit) {
    const size_t less = bit < 31 ? 1 : 0;
    polynomial = polynomial << (kStateWords - less) ^ polynomial << (kMiddle - less);
    polynomial[0] = kTwistRow >> bit & 1;
  }
  std::vector<size_t> terms;
  for (size_t exponent = 0; exponent < kDegree; ++exponent)
    if (polynomial[exponent])
      terms.push_back(exponent);
  return terms;
}

/// Adds `bits` times x^`exponent`.
void add(std::vector<uint64_t> &limbs, uint64_t bits, size_t exponent) {
  limbs[exponent / 64] ^= bits << exponent % 64;
  limbs[exponent / 64 + 1] ^= bits >> 1 >> (63 - exponent % 64);
}

/// The second-highest term is more than a limb below the highest, so whole limbs can be replaced.
void reduce(std::vector<uint64_t> &limbs) {
  static const std::vector<size_t> kTerms = lowerTerms();
  for (size_t limb = limbs.size() - 1; limb >= kLimbs - 1; --limb) {
    const size_t lowest = std::max(64 * limb, kDegree);
    const uint64_t excess = limbs[limb] >> lowest % 64;
    limbs[limb] ^= excess << lowest % 64;
    for (const size_t term : kTerms)
      add(limbs, excess, lowest - kDegree + term);
  }
  limbs.resize(kLimbs);
}

template <class Visit> void forEachTerm(const std::vector<uint64_t> &limbs, const Visit &visit) {
  for (size_t limb = 0; limb < limbs.size(); ++limb)
    for (uint64_t bits = limbs[limb]; bits != 0; bits &= bits - 1)
      visit(64 * limb + std::countr_zero(bits));
}

} // namespace

void extend(const State &state, std::span<unsigned> sequence) {
  std::ranges::copy(state, sequence.begin());
  for (size_t i = 0; i + kStateWords < sequence.size(); ++i) {
    const unsigned joined = (sequence[i] & 0x80000000) | (sequence[i + 1] & 0x7fffffff);
    sequence[i + kStateWords] = sequence[i + kMiddle] ^ joined >> 1 ^ (joined & 1 ? kTwistRow : 0);
  }
}

Jump Jump::ofPowerOfTwo(size_t exponent) {
  Jump jump;
  jump.coefficients_ = {0b10};
  for (size_t i = 0; i < exponent; ++i)
    jump = jump.doubled();
  return jump;
}

/// Over GF(2), the square of a sum is the sum of the squares.
Jump Jump::doubled() const {
  Jump square;
  square.coefficients_.resize(2 * kLimbs);
  forEachTerm(coefficients_, [&](size_t exponent) { add(square.coefficients_, 1, 2 * exponent); });
  reduce(square.coefficients_);
  return square;
}

State Jump::from(const State &state) const {
  // The state after i steps is the words from i on of one sequence.
  std::vector<unsigned> sequence(kDegree + kStateWords);
  extend(state, sequence);
  std::vector<unsigned short> exponents;
  forEachTerm(coefficients_, [&](size_t exponent) { exponents.push_back(exponent); });
  // A part of the sum at a time, so that it stays in vector registers.
  constexpr size_t kPart = 48;
  static_assert(kStateWords % kPart == 0);
  State sum{};
  for (size_t first = 0; first < kStateWords; first += kPart) {
    std::array<unsigned, kPart> part{};
    for (const size_t exponent : exponents) {
#pragma GCC unroll 48
      for (size_t i = 0; i < kPart; ++i)
        part[i] ^= sequence[exponent + first + i];
    }
    std::ranges::copy(part, sum.begin() + first);
  }
  return sum;
}

} // namespace cu2cpp::rng::mt19937
