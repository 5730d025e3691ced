// The device's versions of the C and C++ math functions. The translator sends the calls in device
// code here; host code keeps the C library's.
#pragma once

#include "../arithmetic.h"
#include "exponential.h"
#include "length.h"
#include "trigonometric.h"

#include <cmath>
#include <math.h>

// Each name gets C's two functions and C++'s overloads. In a template the same call may also meet
// integers, which become double, and classes, which go where the call went before.
#define CU2CPP_OTHER_TYPES(name)                                                                   \
  template <class... T> __device__ CU2CPP_INLINE auto name(const T &...x) {                        \
    if constexpr (sizeof...(T) < 3 && (std::is_arithmetic<T>::value && ...)) {                     \
      return name(double(x)...);                                                                   \
    } else {                                                                                       \
      using std::name;                                                                             \
      return name(x...);                                                                           \
    }                                                                                              \
  }
#define CU2CPP_UNARY(name, Single, Double, ...)                                                    \
  CU2CPP_DEVICE_PURE Single name##f(float x) { return __VA_ARGS__; }                               \
  CU2CPP_DEVICE_PURE Single name(float x) { return name##f(x); }                                   \
  CU2CPP_DEVICE_PURE Double name(double x) { return __VA_ARGS__; }                                 \
  CU2CPP_OTHER_TYPES(name)
#define CU2CPP_BINARY(name, ...)                                                                   \
  CU2CPP_DEVICE_PURE float name##f(float x, float y) { return __VA_ARGS__; }                       \
  CU2CPP_DEVICE_PURE float name(float x, float y) { return name##f(x, y); }                        \
  CU2CPP_DEVICE_PURE double name(double x, double y) { return __VA_ARGS__; }                       \
  CU2CPP_OTHER_TYPES(name)
#define CU2CPP_EXACT(name) CU2CPP_UNARY(name, float, double, math::name(x))
#define CU2CPP_TO_INTEGER(name, T, rounding)                                                       \
  CU2CPP_UNARY(name, T, T, detail::toInteger<T>(math::rounding(x)))

namespace cu2cpp {
namespace device {

CU2CPP_EXACT(sqrt)
CU2CPP_EXACT(floor)
CU2CPP_EXACT(ceil)
CU2CPP_EXACT(trunc)
CU2CPP_EXACT(rint)
CU2CPP_EXACT(round)
CU2CPP_UNARY(nearbyint, float, double, math::rint(x))
CU2CPP_TO_INTEGER(lrint, long, rint)
CU2CPP_TO_INTEGER(llrint, long long, rint)
CU2CPP_TO_INTEGER(lround, long, round)
CU2CPP_TO_INTEGER(llround, long long, round)
CU2CPP_BINARY(fmin, math::fmin(x, y))
CU2CPP_BINARY(fmax, math::fmax(x, y))
CU2CPP_BINARY(fdim, math::fdim(x, y))

// Ours need a fused multiply-add to be either accurate or fast.
#define CU2CPP_APPROXIMATE(name)                                                                   \
  CU2CPP_UNARY(name, float, double, math::kHasFma ? math::name(x) : std::name(x))
CU2CPP_APPROXIMATE(exp)
CU2CPP_APPROXIMATE(exp2)
CU2CPP_APPROXIMATE(expm1)
CU2CPP_APPROXIMATE(log)
CU2CPP_APPROXIMATE(log2)
CU2CPP_APPROXIMATE(log10)
CU2CPP_APPROXIMATE(log1p)
CU2CPP_APPROXIMATE(cbrt)
CU2CPP_APPROXIMATE(sinh)
CU2CPP_APPROXIMATE(cosh)
CU2CPP_APPROXIMATE(tanh)
CU2CPP_APPROXIMATE(erf)
CU2CPP_APPROXIMATE(erfc)
CU2CPP_APPROXIMATE(sin)
CU2CPP_APPROXIMATE(cos)
CU2CPP_APPROXIMATE(tan)
CU2CPP_APPROXIMATE(asin)
CU2CPP_APPROXIMATE(acos)
CU2CPP_APPROXIMATE(atan)
#ifdef CU2CPP_FAST_MATH
// That of floats is then __powf.
CU2CPP_BINARY(pow, sizeof x == sizeof(float) ? exp2(y * log2(x))
                   : math::kHasFma           ? math::pow(x, y)
                                             : std::pow(x, y))
#else
CU2CPP_BINARY(pow, math::kHasFma ? math::pow(x, y) : std::pow(x, y))
#endif
CU2CPP_BINARY(atan2, math::kHasFma ? math::atan2(x, y) : std::atan2(x, y))
CU2CPP_BINARY(hypot, math::hypot(x, y))
CU2CPP_BINARY(fmod, math::kHasFma ? math::fmod(x, y) : std::fmod(x, y))

CU2CPP_DEVICE_PURE float exp10f(float x) { return math::kHasFma ? math::exp10(x) : ::exp10f(x); }
CU2CPP_DEVICE_PURE float exp10(float x) { return exp10f(x); }
CU2CPP_DEVICE_PURE double exp10(double x) { return math::kHasFma ? math::exp10(x) : ::exp10(x); }
template <class T, detail::If<std::is_integral<T>::value> = 0>
CU2CPP_DEVICE_PURE double exp10(T x) {
  return exp10(double(x));
}

#define CU2CPP_SINCOS(name, F)                                                                     \
  __device__ CU2CPP_INLINE void name(F x, F *sine, F *cosine) {                                    \
    const math::SineAndCosine<F> both =                                                            \
        math::kHasFma ? math::sincos(x) : math::SineAndCosine<F>{std::sin(x), std::cos(x)};        \
    *sine = both.sine;                                                                             \
    *cosine = both.cosine;                                                                         \
  }
CU2CPP_SINCOS(sincosf, float)
CU2CPP_SINCOS(sincos, float)
CU2CPP_SINCOS(sincos, double)

} // namespace device
} // namespace cu2cpp

#undef CU2CPP_SINCOS
#undef CU2CPP_APPROXIMATE
#undef CU2CPP_TO_INTEGER
#undef CU2CPP_EXACT
#undef CU2CPP_BINARY
#undef CU2CPP_UNARY
#undef CU2CPP_OTHER_TYPES
