// The small tools that the device library's headers share.
#pragma once

#include "qualifiers.h"

#include <stdint.h>
#include <type_traits>

/// Starts a function, for either side, whose result depends on its arguments alone.
#define CU2CPP_PURE __host__ __device__ CU2CPP_EFFECT("pure") CU2CPP_INLINE
/// The same for device code only.
#define CU2CPP_DEVICE_PURE __device__ CU2CPP_EFFECT("pure") CU2CPP_INLINE

namespace cu2cpp {
inline namespace v1 {
namespace detail {

template <bool condition> using If = std::enable_if_t<condition, int>;
template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
/// T, as a parameter from which it is not deduced.
template <class T> using Exactly = std::enable_if_t<true, T>;

template <class To, class From> CU2CPP_PURE constexpr To bitCast(const From &from) {
  return __builtin_bit_cast(To, from);
}

template <class T> CU2CPP_PURE constexpr T lesser(T a, T b) { return a < b ? a : b; }
template <class T> CU2CPP_PURE constexpr T greater(T a, T b) { return a > b ? a : b; }
/// A NaN gives `low`.
template <class T> CU2CPP_PURE constexpr T clamp(T x, T low, T high) {
  return lesser(greater(x, low), high);
}

template <class T>
constexpr T kHighest = T(std::make_unsigned_t<T>(-1) >> std::is_signed<T>::value);
template <class T> constexpr T kLowest = T(~kHighest<T>);

/// IEEE 754's rounding directions, named as CUDA's suffixes are: to nearest, toward zero, up, down.
enum class Rounding { rn, rz, ru, rd };

/// Calls `define(suffix, ...)` for each rounding direction.
#define CU2CPP_EACH_ROUNDING(define, ...)                                                          \
  define(rn, __VA_ARGS__) define(rz, __VA_ARGS__) define(ru, __VA_ARGS__) define(rd, __VA_ARGS__)

/// Of the eight bytes of two words, the one that the last three bits of `index` name.
CU2CPP_PURE constexpr unsigned byteOfPair(unsigned low, unsigned high, unsigned index) {
  return (index & 4 ? high : low) >> 8 * (index & 3) & 0xff;
}

} // namespace detail
} // namespace v1
} // namespace cu2cpp
