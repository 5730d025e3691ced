// Saturates and flushes the steps of a fold such as `(... += xs)`, where a wrap around `xs` would
// stand on the left of the assignment too. Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include "arithmetic.h"

namespace cu2cpp {
inline namespace v1 {
namespace detail {

/// F tells whether the steps flush subnormal floats.
template <bool F> struct FoldStart {};

/// The value of the steps so far. T is a reference unless a user's operator returned an object.
template <bool F, class T> struct Folded {
  T value;
  __host__ __device__ CU2CPP_INLINE constexpr T result() { return static_cast<T &&>(value); }
};

#define CU2CPP_FOLD_OPERATOR(op, step)                                                             \
  template <bool F, class A, class B>                                                              \
  __host__ __device__ CU2CPP_INLINE constexpr decltype(auto) step(A &&a, B &&b) {                  \
    if constexpr (!std::is_arithmetic<Plain<A>>::value)                                            \
      return static_cast<A &&>(a) op static_cast<B &&>(b);                                         \
    else if constexpr (F)                                                                          \
      return (flushInPlace(), (flushInPlace(), a)op saturating((flush(), static_cast<B &&>(b))));  \
    else                                                                                           \
      return a op saturating(static_cast<B &&>(b));                                                \
  }                                                                                                \
  template <bool F, class X>                                                                       \
  CU2CPP_INLINE constexpr Folded<F, X &&> operator op(FoldStart<F>, X && x) {                      \
    return {static_cast<X &&>(x)};                                                                 \
  }                                                                                                \
  template <bool F, class X>                                                                       \
  CU2CPP_INLINE constexpr Folded<F, X &&> operator op(X && x, FoldStart<F>) {                      \
    return {static_cast<X &&>(x)};                                                                 \
  }                                                                                                \
  template <bool F, class T, class X>                                                              \
  __host__ __device__ CU2CPP_INLINE constexpr auto operator op(Folded<F, T> &&left, X &&x)         \
      ->Folded<F, decltype(step<F>(std::declval<T>(), std::declval<X>()))> {                       \
    return {step<F>(static_cast<T &&>(left.value), static_cast<X &&>(x))};                         \
  }                                                                                                \
  template <bool F, class T, class X>                                                              \
  __host__ __device__ CU2CPP_INLINE constexpr auto operator op(X &&x, Folded<F, T> &&right)        \
      ->Folded<F, decltype(step<F>(std::declval<X>(), std::declval<T>()))> {                       \
    return {step<F>(static_cast<X &&>(x), static_cast<T &&>(right.value))};                        \
  }

CU2CPP_FOLD_OPERATOR(+=, addTo)
CU2CPP_FOLD_OPERATOR(-=, subtractFrom)
CU2CPP_FOLD_OPERATOR(*=, multiplyBy)
CU2CPP_FOLD_OPERATOR(/=, divideBy)
#undef CU2CPP_FOLD_OPERATOR

} // namespace detail

/// `(assigningFold<F>() += ... += xs).result()` stands for `(... += xs)`, and
/// `(xs += ... += assigningFold<F>()).result()` for `(xs += ...)`.
template <bool F> CU2CPP_INLINE constexpr detail::FoldStart<F> assigningFold() { return {}; }

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
