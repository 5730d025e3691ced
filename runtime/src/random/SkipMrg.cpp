// Skip-ahead for MRG32k3a: n steps of each recurrence are the n-th power of a 3x3 matrix.
#include <cu2cpp/random/generators.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace cu2cpp::random {
namespace {

using Vector = std::array<unsigned, 3>;
using Matrix = std::array<Vector, 3>; // By columns.

template <int Half> Vector multiply(const Matrix &matrix, const Vector &vector) {
  constexpr uint64_t kModulus = kMrgModulus[Half];
  Vector product{};
  for (unsigned row = 0; row < 3; ++row)
    for (unsigned column = 0; column < 3; ++column)
      product[row] = (product[row] + uint64_t(matrix[column][row]) * vector[column]) % kModulus;
  return product;
}

/// Element i makes 2^i steps.
template <int Half> auto repeatedSquares() {
  std::array<Matrix, kMrgSequenceShift + 64> squares{};
  for (unsigned column = 0; column < 3; ++column) {
    squares[0][column][column] = 1;
    stepMrgHalf<Half>(squares[0][column].data());
  }
  for (size_t i = 1; i < squares.size(); ++i)
    for (unsigned column = 0; column < 3; ++column)
      squares[i][column] = multiply<Half>(squares[i - 1], squares[i - 1][column]);
  return squares;
}

template <int Half> void skipHalf(unsigned *words, unsigned long long count, unsigned shift) {
  static const auto kSquares = repeatedSquares<Half>();
  Vector state = {words[0], words[1], words[2]};
  for (; count; count &= count - 1)
    state = multiply<Half>(kSquares[shift + std::countr_zero(count)], state);
  std::ranges::copy(state, words);
}

} // namespace

void skipMrg(unsigned *words, unsigned long long count, unsigned shift) {
  skipHalf<0>(words, count, shift);
  skipHalf<1>(words + 3, count, shift);
}

} // namespace cu2cpp::random
