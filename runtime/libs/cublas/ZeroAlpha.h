// With an alpha of zero, BLAS does not look at the operands. Most of cuBLAS multiplies them all the
// same, so an infinity or NaN in their product makes a NaN of the result.
#pragma once

#include "Call.h"

#include <array>
#include <vector>

namespace cu2cpp::blas {

/// The array that a routine writes.
template <class T> struct Result {
  T *elements;
  int rows, columns;
  long leading;
  bool isOperand = false; ///< The routine works in place.
};

template <class T> Result<T> vectorResult(T *y, int n, int increment) {
  return {y, 1, n, std::abs(long(increment))};
}
template <class T> Result<T> matrixResult(T *c, int m, int n, int ldc, bool isOperand = false) {
  return {c, m, n, ldc, isOperand};
}

/// Whether the routine does nothing if beta is one as well.
enum class Shortcut { None, IfBetaIsOne };

namespace zero_alpha {

/// What the arguments of one call say. Alpha is the first factor, and beta the second.
template <class T> struct Survey {
  std::array<bool, 2> isZero{}, isOne{};
  int factors = 0;
  bool lacksOperand = false;

  template <class Other> void add(const Other &) {}
  void add(const T *operand) { lacksOperand = lacksOperand || !operand; }
  template <class F> void add(const KeptFactor<F> &factor) {
    const Value<F> value = *static_cast<const Value<F> *>(factor.address());
    isZero[factors] = value == Value<F>(0);
    isOne[factors++] = value == Value<F>(1);
  }
};

/// The arguments that leave the bare product in `product`.
template <class T, class Other> auto forProduct(const Other &argument, T *) {
  return toCblas(argument);
}
template <class T> T *forProduct(T *, T *product) { return product; }
template <class T, class F> auto forProduct(const KeptFactor<F> &, T *) {
  static constexpr Value<F> kOne = 1;
  return byConvention(kOne);
}

} // namespace zero_alpha

/// As call(), for a routine whose only pointer to elements that are not const is the result.
template <class Describe, class T, class Routine, class... Arguments>
cublasStatus_t callEvenForZero(cublasHandle_t handle, Describe describe, Result<T> result,
                               Shortcut shortcut, Routine routine, Arguments... arguments) {
  const auto run = [=](const auto &...kept) {
    zero_alpha::Survey<T> survey;
    (survey.add(kept), ...);
    if (!survey.isZero[0] || survey.lacksOperand ||
        (shortcut == Shortcut::IfBetaIsOne && survey.isOne[1]))
      return routine(toCblas(kept)...);
    std::vector<T> product((result.columns - 1) * result.leading + result.rows);
    for (long column = 0; result.isOperand && column < result.columns; ++column)
      std::copy_n(result.elements + column * result.leading, result.rows,
                  &product[column * result.leading]);
    routine(zero_alpha::forProduct<T>(kept, product.data())...);
    routine(toCblas(kept)...);
    for (size_t i = 0; i < product.size(); ++i)
      if (const Value<T> zero = std::real(Value<T>()) * values(product.data())[i];
          zero != Value<T>(0))
        values(result.elements)[i] += zero;
  };
  return callWithKept(handle, describe, run, arguments...);
}

} // namespace cu2cpp::blas
