// The 16-bit and 8-bit floating formats as bit patterns: exact widening and correct rounding.
#pragma once

#include "../math/rounding.h"

namespace cu2cpp {
inline namespace v1 {
namespace narrow {

using detail::Rounding;
using math::bitsOf;
using math::fromBits;

/// What every operation that makes a 16-bit NaN makes.
constexpr uint16_t kNan = 0x7fff;

// GCC does not vectorise conversions of _Float16, but it does the integer steps. On x86, Clang
// has that type only from version 15.
#if defined(__clang__) && defined(__FLT16_MAX__) && (defined(__F16C__) || defined(__aarch64__))
#define CU2CPP_HARDWARE_HALF
#endif

struct Half {
  /// Holds the product of any two values exactly.
  using Product = float;

  static CU2CPP_PURE float widen(uint16_t bits) {
#ifdef CU2CPP_HARDWARE_HALF
    return detail::bitCast<_Float16>(bits);
#else
    const uint32_t moved = uint32_t(bits & 0x7fff) << 13;
    const float subnormal = fromBits<float>(moved + (113u << 23)) - fromBits<float>(113u << 23);
    const uint32_t normal = moved + (int32_t(moved) >= 31 << 23 ? 224u << 23 : 112u << 23);
    const uint32_t size = int32_t(moved) < 1 << 23 ? bitsOf(subnormal) : normal;
    return fromBits<float>(size | uint32_t(bits & 0x8000) << 16);
#endif
  }

  static CU2CPP_PURE uint16_t nearest(float x) {
#ifdef CU2CPP_HARDWARE_HALF
    return x != x ? kNan : detail::bitCast<uint16_t>(_Float16(x));
#else
    // Adding a power of two 2^13 times as large leaves the processor to round at the right bit.
    const float size = math::lesser(math::fabs(x), 65536.0f);
    const uint32_t power = bitsOf(math::greater(size, fromBits<float>(113u << 23))) & 0x7f800000;
    const uint32_t sum = bitsOf(size + fromBits<float>(power + (13u << 23)));
    const uint32_t bits =
        ((power >> 13) - (113u << 10) + (sum & 0xfff)) | (bitsOf(x) >> 16 & 0x8000);
    return uint16_t(x != x ? kNan : bits);
#endif
  }
};

#undef CU2CPP_HARDWARE_HALF

struct Bfloat16 {
  using Product = double;

  static CU2CPP_PURE float widen(uint16_t bits) { return fromBits<float>(uint32_t(bits) << 16); }

  static CU2CPP_PURE uint16_t nearest(float x) {
    const uint32_t bits = bitsOf(x);
    return uint16_t(x != x ? kNan : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

/// A value in the shape of __half, for code that does without its header.
template <class Kind> struct Value {
  using Format = Kind;
  uint16_t __x;
};

/// The same for a format of 8 bits.
template <class Kind> struct ByteValue {
  using Format = Kind;
  uint8_t __x;
};

/// Rounding to odd keeps a trace of what was lost, so that rounding again is still correct.
template <class From> CU2CPP_PURE float toOddFloat(From x) {
  if constexpr (std::is_same<From, float>::value || sizeof(From) < 4) {
    return x;
  } else {
    const float truncated = detail::toFloating<float, Rounding::rz>(x);
    return fromBits<float>(bitsOf(truncated) |
                           (detail::Exact<From>(truncated) != detail::Exact<From>(x)));
  }
}

/// a * b + c, rounded to odd. F must hold the product exactly.
template <class F> CU2CPP_PURE F multiplyAddToOdd(F a, F b, F c) {
  const math::Wide<F> sum = math::exactSum(a * b, c);
  const math::Bits<F> bits = bitsOf(sum.high),
                      inward = (bits ^ bitsOf(sum.low)) >> (8 * sizeof(F) - 1);
  return math::fabs(sum.low) > 0 ? fromBits<F>((bits - inward) | 1) : sum.high;
}

/// Converts any arithmetic value.
template <class Format, Rounding mode = Rounding::rn, class From>
CU2CPP_PURE uint16_t round(From value) {
  const float x = toOddFloat(value);
  const uint16_t nearest = Format::nearest(x);
  const float back = Format::widen(nearest);
  return uint16_t(nearest + detail::stepFromNearest(mode, x<0, x> back, x < back));
}

/// Truncates. Unlike a cast from float, it saturates to narrow types too.
template <class T, class F> CU2CPP_PURE T toInteger(F x) {
  if constexpr (sizeof(T) < 4)
    return x != x ? T(sizeof(F) == 8 ? 1 << (8 * sizeof(T) - 1) : 0)
                  : T(math::clamp<F>(x, detail::kLowest<T>, detail::kHighest<T>));
  else
    return detail::toInteger<T>(x);
}

/// Keeps 10 bits of fraction; ties go away from zero.
CU2CPP_PURE float toTf32(float x) {
  return fromBits<float>((bitsOf(x) + (x != x ? 0 : 0x1000)) & ~0x1fffu);
}

/// The same, with ties to even.
CU2CPP_PURE float toNearestTf32(float x) {
  return x != x ? fromBits<float>(0x7fffe000u)
                : fromBits<float>((bitsOf(x) + 0xfff + (bitsOf(x) >> 13 & 1)) & ~0x1fffu);
}

/// E4M3 has no infinity, and one NaN of each sign; E5M2 is the upper half of a Half.
template <int fractionBits> struct Float8 {
  static constexpr int kBias = fractionBits == 3 ? 7 : 15;
  static constexpr uint32_t kLargest = fractionBits == 3 ? 0x7e : 0x7b;

  static CU2CPP_PURE float widen(uint8_t bits) {
    if (fractionBits == 2)
      return Half::widen(uint16_t(bits << 8));
    const float value = 256 * Half::widen(uint16_t((bits & 0x80) << 8 | (bits & 0x7f) << 7));
    return (bits & 0x7f) == 0x7f ? math::kNan<float> : value;
  }

  /// Past the largest value comes that value if `saturate`, and otherwise infinity or NaN.
  static CU2CPP_PURE uint8_t nearest(float x, bool saturate) {
    constexpr uint32_t leastNormal = uint32_t(128 - kBias) << 23, dropped = 23 - fractionBits;
    const float size = math::lesser(math::fabs(x), 65536.0f);
    const uint32_t power = bitsOf(math::greater(size, fromBits<float>(leastNormal))) & 0x7f800000;
    const uint32_t sum = bitsOf(size + fromBits<float>(power + (dropped << 23)));
    const uint32_t bits =
        math::lesser(((power - leastNormal) >> dropped) + (sum & 0x1f), kLargest + !saturate);
    return uint8_t(x != x ? 0x7f : bits | (bitsOf(x) >> 24 & 0x80));
  }
};

} // namespace narrow
} // namespace v1
} // namespace cu2cpp
