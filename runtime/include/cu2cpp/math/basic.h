// The exact operations on float and double, in forms that both compilers vectorise.
#pragma once

#include "../bits.h"

namespace cu2cpp {
inline namespace v1 {
namespace math {

using detail::bitCast;
using detail::clamp;
using detail::greater;
using detail::lesser;
using detail::Rounding;

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
constexpr bool kHasFma = true;
#else
constexpr bool kHasFma = false;
#endif

template <class F> constexpr bool kIsFloat = sizeof(F) == 4;
template <class F> using Bits = std::conditional_t<kIsFloat<F>, uint32_t, uint64_t>;
template <class F> constexpr int kFractionBits = kIsFloat<F> ? 23 : 52;
template <class F> constexpr int kBias = kIsFloat<F> ? 127 : 1023;
template <class F> constexpr Bits<F> kSignBit = Bits<F>(1) << (8 * sizeof(F) - 1);
template <class F> constexpr F kInfinity = F(__builtin_inf());
template <class F> constexpr F kNan = F(__builtin_nan(""));

template <class F> CU2CPP_PURE Bits<F> bitsOf(F x) { return bitCast<Bits<F>>(x); }
template <class F> CU2CPP_PURE F fromBits(Bits<F> bits) { return bitCast<F>(bits); }

#define CU2CPP_EXACT(name)                                                                         \
  CU2CPP_PURE float name(float x) { return __builtin_##name##f(x); }                               \
  CU2CPP_PURE double name(double x) { return __builtin_##name(x); }
CU2CPP_EXACT(fabs)
CU2CPP_EXACT(sqrt)
CU2CPP_EXACT(floor)
CU2CPP_EXACT(ceil)
CU2CPP_EXACT(trunc)
CU2CPP_EXACT(rint)
#undef CU2CPP_EXACT

CU2CPP_PURE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
CU2CPP_PURE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
CU2CPP_PURE float copysign(float x, float sign) { return __builtin_copysignf(x, sign); }
CU2CPP_PURE double copysign(double x, double sign) { return __builtin_copysign(x, sign); }

/// Halves round away from zero.
template <class F> CU2CPP_PURE F round(F x) {
  return trunc(x + copysign(fromBits<F>(bitsOf(F(0.5)) - 1), x));
}

template <Rounding mode, class F> CU2CPP_PURE F roundToIntegral(F x) {
  return mode == Rounding::rn   ? rint(x)
         : mode == Rounding::rz ? trunc(x)
         : mode == Rounding::ru ? ceil(x)
                                : floor(x);
}

// A NaN loses to a number, and -0 is below +0.
template <class F> CU2CPP_PURE F fmin(F a, F b) {
  const F least = lesser(a, b);
  const F number = b != b ? a : least;
  return a == b ? fromBits<F>(bitsOf(a) | bitsOf(b)) : number;
}
template <class F> CU2CPP_PURE F fmax(F a, F b) {
  const F most = greater(a, b);
  const F number = b != b ? a : most;
  return a == b ? fromBits<F>(bitsOf(a) & bitsOf(b)) : number;
}

template <class F> CU2CPP_PURE F fdim(F a, F b) { return a <= b ? F(0) : a - b; }

// A sum and a product that are never fused with a neighbour. Clang decides that for each
// operation, and GCC for the whole function that they end up in, but it leaves an fma alone.
#ifdef __clang__
template <class F> CU2CPP_PURE F roundedSum(F a, F b) {
#pragma clang fp contract(off)
  return a + b;
}
template <class F> CU2CPP_PURE F roundedProduct(F a, F b) {
#pragma clang fp contract(off)
  return a * b;
}
#else
template <class F> CU2CPP_PURE F roundedSum(F a, F b) { return kHasFma ? fma(a, F(1), b) : a + b; }
template <class F> CU2CPP_PURE F roundedProduct(F a, F b) {
  return kHasFma ? fma(a, b, F(-0.0)) : a * b;
}
#endif

} // namespace math
} // namespace v1
} // namespace cu2cpp
