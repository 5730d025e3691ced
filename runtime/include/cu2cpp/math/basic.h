// The exact operations on float and double, in forms that both compilers vectorise.
#pragma once

#include "../bits.h"

#ifndef __clang__
// A root that may set errno is never vectorised. Host code takes its roots by other names than
// these, and so keeps its errno.
extern "C" decltype(__builtin_sqrtf32) __builtin_sqrtf32 __attribute__((const));
extern "C" decltype(__builtin_sqrtf64) __builtin_sqrtf64 __attribute__((const));
#endif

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
CU2CPP_EXACT(floor)
CU2CPP_EXACT(ceil)
CU2CPP_EXACT(trunc)
CU2CPP_EXACT(rint)
#if __has_builtin(__builtin_elementwise_sqrt) // It sets no errno, so it needs no branch.
CU2CPP_PURE float sqrt(float x) { return __builtin_elementwise_sqrt(x); }
CU2CPP_PURE double sqrt(double x) { return __builtin_elementwise_sqrt(x); }
#elif !defined(__clang__)
CU2CPP_PURE float sqrt(float x) { return __builtin_sqrtf32(x); }
CU2CPP_PURE double sqrt(double x) { return __builtin_sqrtf64(x); }
#else
CU2CPP_EXACT(sqrt)
#endif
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

/// Exact. Each step removes up to 48 bits of the quotient.
CU2CPP_PURE float fmod(float x, float y) {
  const double modulus = fabs(y), inverse = 1 / modulus, step = 281474976710656.0;
  double rest = fabs(x);
  if (rest * inverse >= step) {
    double scale = step * step * step * step * step;
#pragma GCC unroll 5
    for (int i = 0; i < 5; ++i, scale /= step)
      rest = fma(rint(rest * (inverse * (-1 / scale))), modulus * scale, rest);
  }
  rest = fma(rint(rest * -inverse), modulus, rest);
  return fabs(x) < fabs(y) ? x : copysign(float(rest < 0 ? rest + modulus : rest), x);
}
CU2CPP_PURE double fmod(double x, double y) {
  const double size = fabs(x), modulus = fabs(y), quotient = trunc(size / modulus);
  if (!(quotient < 1e15 && modulus < kInfinity<double>))
    return __builtin_fmod(x, y);
  const double rest = fma(-quotient, modulus, size);
  return copysign(rest < 0 ? rest + modulus : rest, x);
}

/// The constant term comes first.
template <class F> CU2CPP_PURE F polynomial(F, F constant) { return constant; }
template <class F, class... Rest> CU2CPP_PURE F polynomial(F x, F constant, Rest... rest) {
  return fma(polynomial(x, rest...), x, constant);
}

/// A number held to more than F's precision, as a sum.
template <class F> struct Wide {
  F high, low;
};

/// Takes a constant that is given to twice a double's precision.
template <class F> CU2CPP_PURE constexpr Wide<F> wideConstant(double high, double low) {
  return {F(high), F(high - F(high) + low)};
}
template <class F> CU2CPP_PURE constexpr Wide<F> pi() {
  return wideConstant<F>(3.141592653589793, 1.2246467991473532e-16);
}

template <class F> CU2CPP_PURE Wide<F> exactProduct(F a, F b) {
  const F product = roundedProduct(a, b);
  return {product, fma(a, b, -product)};
}
/// Requires that `large` has no bit below the last of `small`.
template <class F> CU2CPP_PURE Wide<F> orderedSum(F large, F small) {
  const F sum = large + small;
  return {sum, small - (sum - large)};
}
template <class F> CU2CPP_PURE Wide<F> exactSum(F a, F b) {
  const F sum = a + b, back = sum - a;
  return {sum, (a - (sum - back)) + (b - back)};
}

/// Adding this rounds a small number to an integer, and leaves that in the sum's low bits.
template <class F> constexpr F kRounder = F(Bits<F>(3) << (kFractionBits<F> - 1));

} // namespace math
} // namespace v1
} // namespace cu2cpp
