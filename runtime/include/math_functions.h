// What CUDA adds to the C math library, for both sides: min and max, rsqrt, sinpi, erfinv and more.
#pragma once

#include <math.h>
#include <stdlib.h>

#if defined(__cplusplus) && defined(__CUDACC__)
#include "cu2cpp/math/basic.h"
#include "cu2cpp/math/length.h"
#include "cu2cpp/math/library.h"
#include "cu2cpp/math/standard.h"

#define CU2CPP_EXTREMES(prefix, A, B, Result, least, most)                                         \
  CU2CPP_PURE Result prefix##min(A a, B b) { return cu2cpp::math::least<Result>(a, b); }           \
  CU2CPP_PURE Result prefix##max(A a, B b) { return cu2cpp::math::most<Result>(a, b); }
#define CU2CPP_MIXED_EXTREMES(A, B, least, most)                                                   \
  CU2CPP_EXTREMES(, A, A, A, least, most)                                                          \
  CU2CPP_EXTREMES(, A, B, B, least, most)                                                          \
  CU2CPP_EXTREMES(, B, A, B, least, most)                                                          \
  CU2CPP_EXTREMES(, B, B, B, least, most)

CU2CPP_MIXED_EXTREMES(int, unsigned, lesser, greater)
CU2CPP_MIXED_EXTREMES(long, unsigned long, lesser, greater)
CU2CPP_MIXED_EXTREMES(long long, unsigned long long, lesser, greater)
CU2CPP_MIXED_EXTREMES(float, double, fmin, fmax)
CU2CPP_EXTREMES(u, unsigned, unsigned, unsigned, lesser, greater)
CU2CPP_EXTREMES(ll, long long, long long, long long, lesser, greater)
CU2CPP_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long, lesser, greater)
#undef CU2CPP_MIXED_EXTREMES
#undef CU2CPP_EXTREMES

// Newer C libraries declare some of these names too, hence noexcept.
#define CU2CPP_EXTRA(name, ...)                                                                    \
  CU2CPP_PURE double name(double x) noexcept { return __VA_ARGS__; }                               \
  CU2CPP_PURE float name##f(float x) noexcept { return float(__VA_ARGS__); }                       \
  CU2CPP_PURE float name(float x) noexcept { return name##f(x); }                                  \
  template <class T, cu2cpp::detail::If<std::is_integral<T>::value> = 0>                           \
  CU2CPP_PURE double name(T x) noexcept {                                                          \
    return name(double(x));                                                                        \
  }

CU2CPP_EXTRA(rsqrt, 1 / cu2cpp::math::sqrt(x))
CU2CPP_EXTRA(rcbrt, cu2cpp::math::rcbrt(x))
CU2CPP_EXTRA(sinpi, cu2cpp::math::sinpi(x))
CU2CPP_EXTRA(cospi, cu2cpp::math::cospi(x))
CU2CPP_EXTRA(erfinv, cu2cpp::math::erfinv(x))
CU2CPP_EXTRA(erfcinv, cu2cpp::math::erfcinv(x))
CU2CPP_EXTRA(erfcx, cu2cpp::math::erfcx(x))
CU2CPP_EXTRA(normcdf, cu2cpp::math::normcdf(x))
CU2CPP_EXTRA(normcdfinv, cu2cpp::math::normcdfinv(x))
CU2CPP_EXTRA(cyl_bessel_i0, cu2cpp::math::besselI(0, x))
CU2CPP_EXTRA(cyl_bessel_i1, cu2cpp::math::besselI(1, x))
#undef CU2CPP_EXTRA

#define CU2CPP_LENGTHS(prefix, suffix, F, reciprocal)                                              \
  CU2CPP_DEVICE_PURE F prefix##norm3d##suffix(F a, F b, F c) {                                     \
    return cu2cpp::math::length(a, b, c, F(), reciprocal);                                         \
  }                                                                                                \
  CU2CPP_DEVICE_PURE F prefix##norm4d##suffix(F a, F b, F c, F d) {                                \
    return cu2cpp::math::length(a, b, c, d, reciprocal);                                           \
  }                                                                                                \
  __device__ CU2CPP_INLINE F prefix##norm##suffix(int count, const F *parts) {                     \
    return cu2cpp::math::length(count, parts, reciprocal);                                         \
  }
#define CU2CPP_SINCOSPI(name, F)                                                                   \
  __host__ __device__ CU2CPP_INLINE void name(F x, F *sine, F *cosine) noexcept {                  \
    *sine = sinpi(x);                                                                              \
    *cosine = cospi(x);                                                                            \
  }

CU2CPP_LENGTHS(, , double, false)
CU2CPP_LENGTHS(, f, float, false)
CU2CPP_LENGTHS(r, , double, true)
CU2CPP_LENGTHS(r, f, float, true)
CU2CPP_SINCOSPI(sincospi, double)
CU2CPP_SINCOSPI(sincospi, float)
CU2CPP_SINCOSPI(sincospif, float)
#undef CU2CPP_SINCOSPI
#undef CU2CPP_LENGTHS

CU2CPP_DEVICE_PURE double rhypot(double a, double b) { return rnorm3d(a, b, 0); }
CU2CPP_DEVICE_PURE float rhypotf(float a, float b) { return rnorm3df(a, b, 0); }
#ifdef CU2CPP_FAST_MATH
CU2CPP_DEVICE_PURE float fdividef(float a, float b) { return a / cu2cpp::fastDivisor(b); }
#else
CU2CPP_DEVICE_PURE float fdividef(float a, float b) { return a / b; }
#endif
CU2CPP_DEVICE_PURE double fdivide(double a, double b) { return a / b; }

// C++ has no float overloads of these C functions.
CU2CPP_PURE float exp10(float x) noexcept { return exp10f(x); }
template <class T, cu2cpp::detail::If<std::is_integral<T>::value> = 0>
CU2CPP_PURE double exp10(T x) noexcept {
  return exp10(double(x));
}
__host__ __device__ CU2CPP_INLINE void sincos(float x, float *sine, float *cosine) noexcept {
  sincosf(x, sine, cosine);
}
#endif
