// What atomic additions make of subnormal floats.
#pragma once

#include "bits.h"

namespace cu2cpp {
inline namespace v1 {
namespace detail {

/// The sum with subnormal operands and results either kept or flushed, whatever the processor's
/// mode.
CU2CPP_API CU2CPP_EFFECT("pure") __host__ __device__
    float addTinyFloats(float a, float b, bool flushes);
/// Whether an atomic addition flushes there. It does in global memory, whatever the options.
CU2CPP_API CU2CPP_EFFECT("reads") __host__ __device__ bool flushesAtomicSums(const void *address);

/// From 2^-95 up, an operand absorbs a subnormal one, and leaves no subnormal sum.
CU2CPP_PURE bool areTiny(float a, float b) {
  constexpr uint32_t kLeastLarge = 32u << 23;
  return __builtin_expect(
      ((bitCast<uint32_t>(a) | bitCast<uint32_t>(b)) & 0x7fffffff) - 1 < kLeastLarge - 1, 0);
}

/// What an atomic addition of `value` leaves at an address that held `old`.
template <class T, class V>
__host__ __device__ CU2CPP_EFFECT("reads") CU2CPP_INLINE T
    atomicSum(const void *address, T old, V value) {
  if constexpr (std::is_same<T, float>::value)
    if (areTiny(old, value))
      return addTinyFloats(old, value, flushesAtomicSums(address));
  return T(old + value);
}

/// The same for a subtraction, which a GPU does to floats by adding.
template <class T, class V>
__host__ __device__ CU2CPP_EFFECT("reads") CU2CPP_INLINE T
    atomicDifference(const void *address, T old, V value) {
  if constexpr (std::is_same<T, float>::value)
    return atomicSum(address, old, -value);
  else
    return T(old - value);
}

} // namespace detail
} // namespace v1
} // namespace cu2cpp
