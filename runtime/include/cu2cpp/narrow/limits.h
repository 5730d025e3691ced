// numeric_limits for the 16-bit floating types, which libcu++ has and the host's library lacks.
#pragma once

#include "../qualifiers.h"

#include <limits>

struct __half;
struct __nv_bfloat16;

namespace cu2cpp {
inline namespace v1 {
namespace narrow {

/// For a type with this many bits of fraction, which need not be complete yet.
template <class T, int Fraction> struct LimitsOfFormat : std::numeric_limits<float> {
  static constexpr int kBias = (1 << (14 - Fraction)) - 1;
  static constexpr int kInfinity = (2 * kBias + 1) << Fraction;
  static constexpr int digits = Fraction + 1, digits10 = Fraction * 30103 / 100000;
  static constexpr int max_digits10 = 2 + digits * 30103 / 100000;
  static constexpr int min_exponent = 2 - kBias, min_exponent10 = (1 - kBias) * 30103 / 100000;
  static constexpr int max_exponent = kBias + 1, max_exponent10 = max_exponent * 30103 / 100000;

#define CU2CPP_LIMIT(name, bits)                                                                   \
  __host__ __device__ static constexpr T name() noexcept { return typename T::Raw{bits}; }
  CU2CPP_LIMIT(min, 1 << Fraction)
  CU2CPP_LIMIT(max, kInfinity - 1)
  CU2CPP_LIMIT(lowest, 0x8000 | (kInfinity - 1))
  CU2CPP_LIMIT(epsilon, (kBias - Fraction) << Fraction)
  CU2CPP_LIMIT(round_error, (kBias - 1) << Fraction)
  CU2CPP_LIMIT(infinity, kInfinity)
  CU2CPP_LIMIT(quiet_NaN, kInfinity | 1 << (Fraction - 1))
  CU2CPP_LIMIT(signaling_NaN, kInfinity | 1 << (Fraction - 2))
  CU2CPP_LIMIT(denorm_min, 1)
#undef CU2CPP_LIMIT
};

template <class T, class Self = T> struct Limits : std::numeric_limits<T> {};
template <class Self> struct Limits<__half, Self> : LimitsOfFormat<Self, 10> {};
template <class Self> struct Limits<__nv_bfloat16, Self> : LimitsOfFormat<Self, 7> {};
template <class T> struct Limits<const T, const T> : Limits<T> {};

} // namespace narrow
} // namespace v1
} // namespace cu2cpp
