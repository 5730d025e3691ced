// The device's versions of the C and C++ math functions. The translator sends the calls in device
// code here; host code keeps the C library's.
#pragma once

#include "../arithmetic.h"
#include "basic.h"

#include <cmath>
#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
// Each name gets C's two functions and C++'s overloads. In a template the same call may also meet
// integers, which become double, and classes, which go where the call went before.
#define CU2CPP_OTHER_TYPES(name, home)                                                             \
  template <class... T> __device__ CU2CPP_INLINE auto name(const T &...x) {                        \
    if constexpr ((std::is_arithmetic<T>::value && ...)) {                                         \
      return name(double(x)...);                                                                   \
    } else {                                                                                       \
      using home::name;                                                                            \
      return name(x...);                                                                           \
    }                                                                                              \
  }
#define CU2CPP_UNARY(name, home, Single, Double, ...)                                              \
  CU2CPP_DEVICE_PURE Single name##f(float x) { return __VA_ARGS__; }                               \
  CU2CPP_DEVICE_PURE Single name(float x) { return name##f(x); }                                   \
  CU2CPP_DEVICE_PURE Double name(double x) { return __VA_ARGS__; }                                 \
  CU2CPP_OTHER_TYPES(name, home)
#define CU2CPP_BINARY(name, ...)                                                                   \
  CU2CPP_DEVICE_PURE float name##f(float x, float y) { return __VA_ARGS__; }                       \
  CU2CPP_DEVICE_PURE float name(float x, float y) { return name##f(x, y); }                        \
  CU2CPP_DEVICE_PURE double name(double x, double y) { return __VA_ARGS__; }                       \
  CU2CPP_OTHER_TYPES(name, std)
#define CU2CPP_EXACT(name) CU2CPP_UNARY(name, std, float, double, math::name(x))
#define CU2CPP_TO_INTEGER(name, T, rounding)                                                       \
  CU2CPP_UNARY(name, std, T, T, detail::toInteger<T>(math::rounding(x)))
// NOLINTEND(bugprone-macro-parentheses)

namespace cu2cpp {
inline namespace v1 {
namespace device {

CU2CPP_EXACT(sqrt)
CU2CPP_EXACT(floor)
CU2CPP_EXACT(ceil)
CU2CPP_EXACT(trunc)
CU2CPP_EXACT(rint)
CU2CPP_EXACT(round)
CU2CPP_UNARY(nearbyint, std, float, double, math::rint(x))
CU2CPP_TO_INTEGER(lrint, long, rint)
CU2CPP_TO_INTEGER(llrint, long long, rint)
CU2CPP_TO_INTEGER(lround, long, round)
CU2CPP_TO_INTEGER(llround, long long, round)
CU2CPP_BINARY(fmin, math::fmin(x, y))
CU2CPP_BINARY(fmax, math::fmax(x, y))
CU2CPP_BINARY(fdim, math::fdim(x, y))

#define CU2CPP_APPROXIMATE(name) CU2CPP_UNARY(name, std, float, double, std::name(x))
CU2CPP_APPROXIMATE(exp)
CU2CPP_APPROXIMATE(exp2)
CU2CPP_APPROXIMATE(log)
CU2CPP_APPROXIMATE(log2)
CU2CPP_APPROXIMATE(log10)
CU2CPP_APPROXIMATE(sin)
CU2CPP_APPROXIMATE(cos)
CU2CPP_APPROXIMATE(tanh)
CU2CPP_DEVICE_PURE float exp10f(float x) { return ::exp10f(x); }

} // namespace device
} // namespace v1
} // namespace cu2cpp

#undef CU2CPP_APPROXIMATE
#undef CU2CPP_TO_INTEGER
#undef CU2CPP_EXACT
#undef CU2CPP_BINARY
#undef CU2CPP_UNARY
#undef CU2CPP_OTHER_TYPES
