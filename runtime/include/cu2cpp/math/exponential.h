// Exponentials, logarithms and the functions built on them, for float and double. They call
// nothing, and every choice is a selection, so that a loop around them vectorises.
#pragma once

#include "series.h"

namespace cu2cpp {
inline namespace v1 {
namespace math {

/// The high part is short enough that its product with an exponent is exact.
template <class F> CU2CPP_PURE constexpr Wide<F> ln2() {
  return kIsFloat<F> ? Wide<F>{F(0.693145751953125), F(1.428606820309417e-06)}
                     : Wide<F>{F(0.6931471803691238), F(1.9082149292705877e-10)};
}

/// Beyond this, in either direction, the result of exp is infinite or zero.
template <class F> constexpr F kExpLimit = kIsFloat<F> ? 110 : 760;

/// Keeps a NaN.
template <class F> CU2CPP_PURE F limited(F x, F limit) { return lesser(limit, greater(-limit, x)); }

/// The number 2^n (1 + head + tail).
template <class F> struct Exponential {
  Bits<F> biased; ///< Its low bits hold n plus twice the exponent's bias.
  F head, tail;

  /// Multiplies by 2^(n + extra) in two steps, as that power itself may not exist.
  CU2CPP_PURE F scale(F x, int extra = 0) const {
    const Bits<F> total = biased + extra, half = total >> 1;
    return x * fromBits<F>(half << kFractionBits<F>) *
           fromBits<F>((total - half) << kFractionBits<F>);
  }
  /// 2^(n + extra), which must be a normal number.
  CU2CPP_PURE F power(int extra = 0) const {
    return fromBits<F>((biased + extra - kBias<F>) << kFractionBits<F>);
  }
  CU2CPP_PURE F value(int extra = 0) const { return scale(1 + (head + tail), extra); }
};

template <class F> constexpr F kExpRounder = kRounder<F> + 2 * kBias<F>;

template <class F> CU2CPP_PURE Exponential<F> exponential(F x) {
  const F rounded = fma(x, F(1.4426950408889634), kExpRounder<F>), n = rounded - kExpRounder<F>;
  const F rest = fma(n, -ln2<F>().low, fma(n, -ln2<F>().high, x));
  return {bitsOf(rounded), rest, rest * rest * expSeries(rest)};
}

/// Closer, and for an argument with a small second part.
template <class F> CU2CPP_PURE Exponential<F> exponential(F high, F low) {
  const F rounded = fma(high, F(1.4426950408889634), kExpRounder<F>), n = rounded - kExpRounder<F>;
  const Wide<F> rest = orderedSum(fma(n, -ln2<F>().high, high), fma(n, -ln2<F>().low, low));
  return {bitsOf(rounded), rest.high, fma(rest.high * rest.high, expSeries(rest.high), rest.low)};
}

template <class F> CU2CPP_PURE F exp(F x) { return exponential(limited(x, kExpLimit<F>)).value(); }

template <class F> CU2CPP_PURE F exp2(F x) {
  x = limited(x, F(1.45) * kExpLimit<F>);
  const F rounded = x + kExpRounder<F>;
  const F rest = (x - (rounded - kExpRounder<F>)) * F(0.6931471805599453);
  return Exponential<F>{bitsOf(rounded), rest, rest * rest * expSeries(rest)}.value();
}

template <class F> CU2CPP_PURE F exp10(F x) {
  constexpr Wide<F> ln10 = wideConstant<F>(2.302585092994046, -2.1707562233822494e-16);
  x = limited(x, F(0.44) * kExpLimit<F>);
  const Wide<F> product = exactProduct(x, ln10.high);
  return exponential(product.high, fma(x, ln10.low, product.low)).value();
}

template <class F> CU2CPP_PURE F expm1(F x) {
  constexpr F overflows = kIsFloat<F> ? 88.9 : 710;
  const Exponential<F> e = exponential(lesser(overflows, greater(F(-50), x)), F(-0.0));
  const F half = e.power(-1);
  const F result = 2 * fma(half, e.tail, fma(half, e.head, half - F(0.5)));
  return fabs(x) < F(1e-20) ? x : result;
}

template <class F> CU2CPP_PURE F sinh(F x) {
  const F size = fabs(x), square = x * x, half = exponential(lesser(kExpLimit<F>, size)).value(-1);
  return copysign(size < 1 ? fma(size * square, sinhSeries(square), size) : half - F(0.25) / half,
                  x);
}

template <class F> CU2CPP_PURE F cosh(F x) {
  const F half = exponential(lesser(kExpLimit<F>, fabs(x)), F(-0.0)).value(-1);
  return half + F(0.25) / half;
}

template <class F> CU2CPP_PURE F tanh(F x) {
  const F size = fabs(x), square = x * x;
  const Exponential<F> e = exponential(2 * lesser(F(20), size));
  const F large = 1 - 2 / fma(e.power(), e.head + e.tail, e.power() + 1);
  return copysign(size < F(0.625) ? fma(size * square, tanhSeries(square), size) : large, x);
}

/// A positive, finite number as 2^exponent (1 + fraction), with 1 + fraction within a factor of
/// sqrt(2) of 1.
template <class F> struct Normalised {
  F exponent, fraction;
};

template <class F> CU2CPP_PURE Normalised<F> normalise(F x) {
  constexpr Bits<F> unit = Bits<F>(1) << kFractionBits<F>;
  constexpr Bits<F> least = Bits<F>(kIsFloat<F> ? 0x3f3504f3 : 0x3fe6a09e667f3bcd);
  const bool subnormal = x < fromBits<F>(unit);
  const Bits<F> bits = bitsOf(subnormal ? x * F(unit) : x) + (kBias<F> * unit - least);
  const F offset = kRounder<F> + F(subnormal ? kBias<F> + kFractionBits<F> : kBias<F>);
  return {fromBits<F>(bitsOf(kRounder<F>) | bits >> kFractionBits<F>) - offset,
          fromBits<F>((bits & (unit - 1)) + least) - 1};
}

/// log(1 + f) - f, by way of 2 atanh(s) with s = f / (2 + f).
template <class F> CU2CPP_PURE F logTail(F f) {
  const F s = f / (2 + f), square = s * s, half = F(0.5) * f;
  return fma(-half, f, s * fma(square, fma(square, logSeries(square), F(2) / 3), half * f));
}

/// The logarithm of x, given its value for a positive, finite x.
template <class F> CU2CPP_PURE F logOrLimit(F x, F logarithm) {
  const F edge = x == 0 ? -kInfinity<F> : kNan<F>;
  const F inside = x < kInfinity<F> ? logarithm : x;
  return x > 0 ? inside : edge;
}

/// log(x) + small.
template <class F> CU2CPP_PURE F logPlus(F x, F small) {
  const Normalised<F> n = normalise(x);
  const F tail = fma(n.exponent, ln2<F>().low, logTail(n.fraction) + small);
  return logOrLimit(x, fma(n.exponent, ln2<F>().high, n.fraction + tail));
}

template <class F> CU2CPP_PURE F log(F x) { return logPlus(x, F(-0.0)); }

template <class F> CU2CPP_PURE F log1p(F x) {
  const F sum = 1 + x;
  const F result = logPlus(sum, (x - (sum - 1)) / sum);
  return x == 0 ? x : result;
}

template <class F> CU2CPP_PURE F log2(F x) {
  constexpr Wide<F> factor = wideConstant<F>(1.4426950408889634, 2.0355273740931033e-17);
  const Normalised<F> n = normalise(x);
  const F tail = fma(logTail(n.fraction), factor.high, n.fraction * factor.low);
  return logOrLimit(x, n.exponent + fma(n.fraction, factor.high, tail));
}

template <class F> CU2CPP_PURE F log10(F x) {
  constexpr Wide<F> factor = wideConstant<F>(0.4342944819032518, 1.098319650216765e-17);
  constexpr Wide<F> ofTwo = wideConstant<F>(0.3010299956639812, -2.8037281277851704e-18);
  const Normalised<F> n = normalise(x);
  const F tail =
      fma(logTail(n.fraction), factor.high, fma(n.fraction, factor.low, n.exponent * ofTwo.low));
  return logOrLimit(x, fma(n.exponent, ofTwo.high, fma(n.fraction, factor.high, tail)));
}

/// 2 atanh(s), with as many extra bits as the largest exponent of pow can magnify.
CU2CPP_PURE Wide<float> twiceAtanh(Wide<float> s) {
  const Wide<float> square = exactProduct(s.high, s.high);
  const float z = square.high, cube = fma(z, s.high, square.low * s.high), low = 2 * s.low;
  return orderedSum(
      2 * s.high,
      fma(cube, 2.0f / 3, fma(cube, fma(z, logSeries(z), -1.98682155e-08f), fma(z, low, low))));
}
CU2CPP_PURE Wide<double> twiceAtanh(Wide<double> s) {
  const Wide<double> square = exactProduct(s.high, s.high),
                     cube = exactProduct(square.high, s.high);
  const double cubeLow = fma(3 * square.high, s.low, fma(square.low, s.high, cube.low));
  const double series = fma(square.high, logSeries(square.high), 3.700743415417188e-17);
  const Wide<double> cubic = exactProduct(cube.high, 2.0 / 3),
                     head = orderedSum(2 * s.high, cubic.high);
  return orderedSum(head.high,
                    fma(cube.high, series,
                        fma(cubeLow, 2.0 / 3 + series, fma(2.0, s.low, cubic.low + head.low))));
}

/// The logarithm of a positive, finite x.
template <class F> CU2CPP_PURE Wide<F> wideLog(F x) {
  const Normalised<F> n = normalise(x);
  const F f = n.fraction, inverse = 1 / (2 + f), s = roundedProduct(f, inverse);
  const Wide<F> near = twiceAtanh(Wide<F>{s, fma(-s, f, fma(F(-2), s, f)) * inverse});
  const Wide<F> whole = orderedSum(n.exponent * ln2<F>().high, near.high);
  return {whole.high, fma(n.exponent, ln2<F>().low, whole.low + near.low)};
}

template <class F> CU2CPP_PURE F pow(F x, F y) {
  if (__builtin_constant_p(y) && (y == 2 || y == 3 || y == -1))
    return y == 2 ? x * x : y == 3 ? x * x * x : 1 / x;
  const F size = fabs(x);
  const Wide<F> logarithm = wideLog(size);
  const Wide<F> product = exactProduct(y, logOrLimit(size, logarithm.high));
  const F low = fabs(product.high) < kExpLimit<F> ? fma(y, logarithm.low, product.low) : F(0);
  const F power = exponential(limited(product.high, kExpLimit<F>), low).value();
  const F magnitude = ((size == 1) & (y == y)) ? F(1) : power;
  const F half = F(0.5) * y;
  const F ofNegative = trunc(half) != half ? copysign(magnitude, x) : magnitude;
  const F ofFraction = ((x < 0) & (x > -kInfinity<F>)) ? kNan<F> : magnitude;
  const F result = trunc(y) == y ? ofNegative : ofFraction;
  return ((y == 0) | (x == 1)) ? F(1) : result;
}

template <class F> CU2CPP_PURE F cbrt(F x) {
  const F size = fabs(x), guess = exp(log(size) * (F(1) / 3));
  const F root = fma(size / guess / guess - guess, F(1) / 3, guess);
  return ((size > 0) & (size < kInfinity<F>)) ? copysign(root, x) : x;
}

template <class F> CU2CPP_PURE F erf(F x) {
  const F size = lesser(F(kIsFloat<F> ? 3.93 : 5.93), fabs(x));
  const Exponential<F> e = exponential(fma(-size, size, logErfcSeries(size - 1)));
  const F large = fma(-e.power(), e.head + e.tail, 1 - e.power());
  return copysign(size < 1 ? fma(size, erfSeries(size * size), size) : large, x);
}

/// 2^extra erfc(size), for a size that is not negative and has the given square.
template <class F> CU2CPP_PURE F erfcOfSquare(F size, Wide<F> square, int extra) {
  const F t = fma(F(2), size / (size + 3), F(-1));
  const Wide<F> divisor = exactSum(F(1), 2 * size);
  const F inverse = 1 / divisor.high, series = erfcxSeries(t),
          rough = fma(series, inverse, inverse);
  const F scaled =
      fma(fma(-rough, divisor.low, fma(-rough, divisor.high, F(1)) + series), inverse, rough);
  const Exponential<F> e = exponential(-square.high, -square.low);
  return e.scale(fma(scaled, e.head + e.tail, scaled), extra);
}

template <class F> CU2CPP_PURE F erfc(F x) {
  const F size = lesser(F(kIsFloat<F> ? 10.3 : 27.5), fabs(x));
  const F tail = erfcOfSquare(size, exactProduct(size, size), 0);
  return x < 0 ? 2 - tail : tail;
}

template <class F> CU2CPP_PURE F normcdf(F x) {
  const F size = lesser(F(kIsFloat<F> ? 14.5 : 38.8), fabs(x));
  const F tail = erfcOfSquare(size * F(0.7071067811865476), exactProduct(size, F(0.5) * size), -1);
  return x > 0 ? 1 - tail : tail;
}

} // namespace math
} // namespace v1
} // namespace cu2cpp
