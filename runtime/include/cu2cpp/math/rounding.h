// Conversion to a floating type in any rounding direction.
#pragma once

#include "../arithmetic.h"
#include "basic.h"

namespace cu2cpp {
inline namespace v1 {
namespace detail {

/// Whether rounding in `mode` must step off the nearest value, given which side the exact one is.
CU2CPP_PURE int stepFromNearest(Rounding mode, bool negative, bool exactIsAbove,
                                bool exactIsBelow) {
  const bool outward = negative ? exactIsBelow : exactIsAbove;
  const bool inward = negative ? exactIsAbove : exactIsBelow;
  const bool away = mode == (negative ? Rounding::rd : Rounding::ru);
  return mode == Rounding::rn ? 0 : away ? int(outward) : -int(inward);
}

/// A floating type that holds every value of T.
template <class T>
using Exact = std::conditional_t<kIsInteger<T> && sizeof(T) == 8, long double, double>;

/// Converts an integer or a double to the floating type F.
template <class F, Rounding mode, class From> CU2CPP_PURE F toFloating(From x) {
  const F nearest = F(x);
  const int step = stepFromNearest(mode, x<From(0), Exact<From>(x)> Exact<From>(nearest),
                                   Exact<From>(x) < Exact<From>(nearest));
  return math::fromBits<F>(math::bitsOf(nearest) + math::Bits<F>(step));
}

} // namespace detail
} // namespace v1
} // namespace cu2cpp
