// Trigonometric functions and their inverses, for float and double and angles of any size. The
// branch for a large angle is skipped in scalar code, and becomes a selection in a vector loop.
#pragma once

#include "series.h"

namespace cu2cpp {
inline namespace v1 {
namespace math {

/// An angle as a number of right angles and a rest within pi / 4.
template <class F> struct Angle {
  F quadrant; ///< With kRounder added.
  F rest;
};

/// Takes 2 / pi, and pi / 2 as a sum of three.
template <class F> CU2CPP_PURE Angle<F> reduceSmall(F x, F inverse, F first, F second, F third) {
  const F quadrant = fma(x, inverse, kRounder<F>), count = kRounder<F> - quadrant;
  return {quadrant, fma(count, third, fma(count, second, fma(count, first, x)))};
}
CU2CPP_PURE Angle<float> reduceSmall(float x) {
  return reduceSmall(x, 0.636619772f, 1.57079637f, -4.37113883e-08f, -1.71512451e-15f);
}

CU2CPP_PURE double fraction(double turns) { return turns - rint(turns); }

/// Multiplies by 1 / (2 pi) piece by piece, each product exact, and drops the whole turns.
CU2CPP_PURE Angle<float> reduceLarge(float angle) {
  const double x = angle;
  double turns = fraction(x * kTurnPieces[0]);
#pragma GCC unroll 4
  for (int i = 1; i < 5; ++i)
    turns = fraction(fma(x, kTurnPieces[i], turns));
  const double count = rint(4 * turns);
  const double rest = fma(x, kTurnPieces[5], fma(count, -0.25, turns));
  return {float(count) + kRounder<float>, float(rest * 6.283185307179586)};
}

/// The same, with just the part of 1 / (2 pi) that matters at this exponent.
CU2CPP_PURE Angle<double> reduceLarge(double x, double a, double b, double c, double d) {
  const double scaled =
      fromBits<double>((bitsOf(x) & 0x80ffffffffffffff) + (uint64_t(1023 + 60) << 52)) + (x - x);
  const Wide<double> first = exactProduct(scaled, a), second = exactProduct(scaled, b),
                     third = exactProduct(scaled, c);
  const double turns = fraction(first.high) + fraction(first.low) + fraction(second.high),
               count = rint(4 * turns);
  const Wide<double> middle = exactSum(second.low, third.high);
  const Wide<double> rest = orderedSum(fma(count, -0.25, turns), middle.high);
  const double low = rest.low + fma(scaled, d, middle.low + third.low);
  constexpr Wide<double> turn = {2 * pi<double>().high, 2 * pi<double>().low};
  return {count + kRounder<double>,
          fma(rest.high, turn.high, fma(rest.high, turn.low, low * turn.high))};
}

CU2CPP_PURE Angle<float> reduce(float x) {
  // Clang would hold an Angle<float> that crosses the branch as a vector, and give up on the loop.
  float quadrant = reduceSmall(x).quadrant, rest = reduceSmall(x).rest;
  if (fabs(x) > 1e4f) {
    const Angle<float> large = reduceLarge(x);
    quadrant = large.quadrant;
    rest = large.rest;
  }
  return {quadrant, rest};
}

/// Both ways take their constants from the table: GCC cannot vectorise a load under a branch.
CU2CPP_PURE Angle<double> reduce(double x) {
  const int64_t row = 4 * (greater<int64_t>(bitsOf(x) >> 56 & 127, 65) - 65);
  const double a = kTurnRows[row], b = kTurnRows[row + 1], c = kTurnRows[row + 2],
               d = kTurnRows[row + 3];
  return fabs(x) >= 8589934592.0 ? reduceLarge(x, a, b, c, d) : reduceSmall(x, a, b, c, d);
}

template <class F> struct SineAndCosine {
  F sine, cosine;
};

/// `low` is a second part of the angle's rest.
template <class F> CU2CPP_PURE SineAndCosine<F> evaluate(Angle<F> angle, F low = F(-0.0)) {
  const F x = angle.rest, square = x * x;
  const F sine = x + fma(x * square, sinSeries(square), low);
  const F cosine = fma(fma(square, cosSeries(square), F(-0.5)), square, F(1));
  const Bits<F> quadrant = bitsOf(angle.quadrant);
  constexpr int toSign = 8 * sizeof(F) - 2;
  return {fromBits<F>(bitsOf(quadrant & 1 ? cosine : sine) ^ (quadrant & 2) << toSign),
          fromBits<F>(bitsOf(quadrant & 1 ? sine : cosine) ^ ((quadrant + 1) & 2) << toSign)};
}

/// For a large angle the results are between -1 and 1, and no more than that can be said.
CU2CPP_PURE SineAndCosine<float> roughSincos(float x) {
  const Angle<float> angle = reduceSmall(x);
  return evaluate<float>({angle.quadrant, lesser(1.0f, greater(-1.0f, angle.rest))});
}

template <class F> CU2CPP_PURE SineAndCosine<F> sincos(F x) {
#ifdef CU2CPP_FAST_MATH
  if constexpr (kIsFloat<F>)
    return roughSincos(x);
#endif
  const SineAndCosine<F> both = evaluate(reduce(x));
  return {x == 0 ? x : both.sine, both.cosine};
}

template <class F> CU2CPP_PURE F sin(F x) { return sincos(x).sine; }
template <class F> CU2CPP_PURE F cos(F x) { return sincos(x).cosine; }

CU2CPP_PURE float tan(float x) {
  const SineAndCosine<float> both = sincos(x);
  return both.sine / both.cosine;
}
/// CUDA's bound is tighter for double, so the quotient is taken of wide parts.
CU2CPP_PURE double tan(double x) {
  const Angle<double> angle = reduce(x);
  const Wide<double> square = exactProduct(angle.rest, angle.rest);
  const double z = square.high;
  const Wide<double> sine = orderedSum(angle.rest, roundedProduct(angle.rest * z, sinSeries(z)));
  const Wide<double> cosine =
      orderedSum(1.0, fma(z, -0.5, fma(z * z, cosSeries(z), -0.5 * square.low)));
  const bool odd = bitsOf(angle.quadrant) & 1;
  const Wide<double> top = {odd ? -cosine.high : sine.high, odd ? -cosine.low : sine.low};
  const Wide<double> bottom = {odd ? sine.high : cosine.high, odd ? sine.low : cosine.low};
  const double inverse = 1 / bottom.high, rough = top.high * inverse;
  const double residue = fma(-rough, bottom.low, fma(-rough, bottom.high, top.high) + top.low);
  return x == 0 ? x : fma(residue, inverse, rough);
}

template <class F> CU2CPP_PURE SineAndCosine<F> sincospi(F x) {
  const F halfTurns = x - 2 * rint(F(0.5) * x), count = rint(2 * halfTurns),
          rest = halfTurns - F(0.5) * count;
  const Wide<F> radians = exactProduct(rest, pi<F>().high);
  const SineAndCosine<F> both =
      evaluate<F>({count + kRounder<F>, radians.high}, fma(rest, pi<F>().low, radians.low));
  return {both.sine == 0 ? copysign(F(0), x) : both.sine, both.cosine + 0};
}
template <class F> CU2CPP_PURE F sinpi(F x) { return sincospi(x).sine; }
template <class F> CU2CPP_PURE F cospi(F x) { return sincospi(x).cosine; }

/// `halfTurns` times pi, less `angle`.
template <class F> CU2CPP_PURE F complement(F halfTurns, F angle) {
  return (halfTurns * pi<F>().high - angle) + halfTurns * pi<F>().low;
}

/// asin(size) for a size up to 1/2, and above that acos(size) / 2.
template <class F> CU2CPP_PURE F foldedAsin(F size) {
  const F square = size > F(0.5) ? fma(size, F(-0.5), F(0.5)) : size * size;
  const F root = size > F(0.5) ? sqrt(square) : size;
  return fma(root * square, asinSeries(square), root);
}

template <class F> CU2CPP_PURE F asin(F x) {
  const F folded = foldedAsin(fabs(x));
  return copysign(fabs(x) > F(0.5) ? complement(F(0.5), 2 * folded) : folded, x);
}

template <class F> CU2CPP_PURE F acos(F x) {
  const F folded = foldedAsin(fabs(x));
  const F nearEnd = x < 0 ? complement(F(1), 2 * folded) : 2 * folded;
  return fabs(x) > F(0.5) ? nearEnd : complement(F(0.5), copysign(folded, x));
}

template <class F> CU2CPP_PURE F atanUpToOne(F x) {
  const F square = x * x;
  return fma(x * square, atanSeries(square), x);
}

template <class F> CU2CPP_PURE F atan(F x) {
  const F size = fabs(x), angle = atanUpToOne(size > 1 ? 1 / size : size);
  return copysign(size > 1 ? complement(F(0.5), angle) : angle, x);
}

template <class F> CU2CPP_PURE F atan2(F y, F x) {
  const F rise = fabs(y), run = fabs(x), ratio = lesser(rise, run) / greater(run, rise);
  const F ofEqual = rise == 0 ? F(0) : F(1), angle = atanUpToOne(rise == run ? ofEqual : ratio);
  const F direction = copysign(F(1), x), steep = complement(F(0.5), direction * angle);
  const F flat = direction < 0 ? complement(F(1), angle) : angle;
  return copysign(rise > run ? steep : flat, y);
}

} // namespace math
} // namespace v1
} // namespace cu2cpp
