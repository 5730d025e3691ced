// The lengths of vectors, with no overflow on the way. An infinite part wins over a NaN.
#pragma once

#include "basic.h"
#include "library.h"

namespace cu2cpp {
inline namespace v1 {
namespace math {

/// Squares of floats can neither overflow nor vanish in a double.
CU2CPP_PURE double addSquare(double squares, float part) {
  const double square = double(part) * part;
  return ((squares == kInfinity<double>) | (square == kInfinity<double>)) ? kInfinity<double>
                                                                          : squares + square;
}
CU2CPP_PURE float rootOf(double squares, bool reciprocal) {
  return float(reciprocal ? 1 / sqrt(squares) : sqrt(squares));
}

CU2CPP_PURE float length(float a, float b, float c, float d, bool reciprocal) {
  return rootOf(addSquare(addSquare(addSquare(double(a) * a, b), c), d), reciprocal);
}
CU2CPP_PURE double length(double a, double b, double c, double d, bool reciprocal) {
  const double parts[] = {a, b, c, d};
  return length(4, parts, reciprocal);
}
__host__ __device__ inline float length(int count, const float *parts, bool reciprocal) {
  double squares = 0;
  for (int i = 0; i < count; ++i)
    squares = addSquare(squares, parts[i]);
  return rootOf(squares, reciprocal);
}

CU2CPP_PURE float hypot(float x, float y) { return rootOf(addSquare(double(x) * x, y), false); }
CU2CPP_PURE double hypot(double x, double y) {
  const double largest = fmax(fabs(x), fabs(y));
  const uint64_t power = bitsOf(clamp(largest, 1e-300, 1e300)) & 0x7ff0000000000000;
  const double scale = fromBits<double>(0x7fe0000000000000 - power), a = x * scale, b = y * scale;
  return largest == kInfinity<double> ? largest : sqrt(a * a + b * b) * fromBits<double>(power);
}

} // namespace math
} // namespace v1
} // namespace cu2cpp
