// How translated inline PTX holds values in registers. Part of ptx.h.
#pragma once

#include "../narrow/formats.h"

namespace cu2cpp {
inline namespace v1 {
namespace ptx {

namespace math = v1::math;
namespace narrow = v1::narrow;
using detail::bitCast;
using detail::greater;
using detail::lesser;
using detail::Rounding;
using detail::toFloating;
using narrow::toInteger;

template <class T, int count> struct Pack {
  T at[count];
};

/// The bits of a register, as an instruction of type T sees them.
template <class T, class From> CU2CPP_DEVICE_PURE T as(From x) {
  if constexpr (std::is_floating_point<From>::value)
    return as<T>(math::bitsOf(x));
  else if constexpr (std::is_floating_point<T>::value)
    return math::fromBits<T>(math::Bits<T>(x));
  else
    return T(x);
}

/// Stores a result's bits. A wider register is filled with the result's sign.
template <class Register, class T> __device__ CU2CPP_INLINE void set(Register &target, T value) {
  target = as<std::remove_cv_t<Register>>(value);
}

template <class T> CU2CPP_DEVICE_PURE Pack<T, 2> pair(T first, T second) {
  return {{first, second}};
}

template <class Part, class T> CU2CPP_DEVICE_PURE auto unpack(T whole) {
  return bitCast<Pack<Part, sizeof(T) / sizeof(Part)>>(whole);
}

template <class Part> __device__ CU2CPP_INLINE uint32_t bothParts(Part part) {
  return part(0) | uint32_t(part(1)) << 16;
}

template <class Part> __device__ CU2CPP_INLINE uint16_t bothBytes(Part part) {
  return uint16_t(part(0) | part(1) << 8);
}

} // namespace ptx
} // namespace v1
} // namespace cu2cpp
