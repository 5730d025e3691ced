// Arithmetic in a named rounding direction, and the fast approximations such as __expf.
#pragma once

#include "../math/basic.h"
#include "../math/library.h"
#include "../math/standard.h"

namespace cu2cpp {
inline namespace v1 {
namespace math {

template <Rounding mode, class F> CU2CPP_PURE F add(F a, F b) {
  return mode == Rounding::rn ? roundedSum(a, b) : directed(mode, Operation::Add, a, b, F());
}
template <Rounding mode, class F> CU2CPP_PURE F multiply(F a, F b) {
  return mode == Rounding::rn ? roundedProduct(a, b)
                              : directed(mode, Operation::Multiply, a, b, F());
}
template <Rounding mode, class F> CU2CPP_PURE F divide(F a, F b) {
  return mode == Rounding::rn ? a / b : directed(mode, Operation::Divide, a, b, F());
}
template <Rounding mode, class F> CU2CPP_PURE F squareRoot(F a) {
  return mode == Rounding::rn ? sqrt(a) : directed(mode, Operation::SquareRoot, a, F(), F());
}
template <Rounding mode, class F> CU2CPP_PURE F multiplyAdd(F a, F b, F c) {
  return mode == Rounding::rn ? fma(a, b, c) : directed(mode, Operation::MultiplyAdd, a, b, c);
}

} // namespace math
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_ROUNDED(function, mode) cu2cpp::math::function<cu2cpp::detail::Rounding::mode>
#define CU2CPP_ARITHMETIC(mode, prefix, F)                                                         \
  CU2CPP_DEVICE_PURE F prefix##add_##mode(F a, F b) { return CU2CPP_ROUNDED(add, mode)(a, b); }    \
  CU2CPP_DEVICE_PURE F prefix##sub_##mode(F a, F b) { return CU2CPP_ROUNDED(add, mode)(a, -b); }   \
  CU2CPP_DEVICE_PURE F prefix##mul_##mode(F a, F b) {                                              \
    return CU2CPP_ROUNDED(multiply, mode)(a, b);                                                   \
  }                                                                                                \
  CU2CPP_DEVICE_PURE F prefix##div_##mode(F a, F b) { return CU2CPP_ROUNDED(divide, mode)(a, b); } \
  CU2CPP_DEVICE_PURE F prefix##rcp_##mode(F a) { return CU2CPP_ROUNDED(divide, mode)(F(1), a); }   \
  CU2CPP_DEVICE_PURE F prefix##sqrt_##mode(F a) { return CU2CPP_ROUNDED(squareRoot, mode)(a); }
#define CU2CPP_FMA(mode, name, F)                                                                  \
  CU2CPP_DEVICE_PURE F name##_##mode(F a, F b, F c) {                                              \
    return CU2CPP_ROUNDED(multiplyAdd, mode)(a, b, c);                                             \
  }

CU2CPP_EACH_ROUNDING(CU2CPP_ARITHMETIC, __f, float)
CU2CPP_EACH_ROUNDING(CU2CPP_ARITHMETIC, __d, double)
CU2CPP_EACH_ROUNDING(CU2CPP_FMA, __fmaf, float)
CU2CPP_EACH_ROUNDING(CU2CPP_FMA, __fmaf_ieee, float)
CU2CPP_EACH_ROUNDING(CU2CPP_FMA, __fma, double)

#undef CU2CPP_FMA
#undef CU2CPP_ARITHMETIC
#undef CU2CPP_ROUNDED

CU2CPP_DEVICE_PURE float __frsqrt_rn(float x) { return float(1 / cu2cpp::math::sqrt(double(x))); }
CU2CPP_DEVICE_PURE float __saturatef(float x) { return cu2cpp::detail::clamp(x, 0.0f, 1.0f); }

CU2CPP_DEVICE_PURE float __fdividef(float a, float b) { return a / cu2cpp::fastDivisor(b); }

// The C library declares these names too, hence noexcept.
CU2CPP_DEVICE_PURE float __expf(float x) noexcept { return cu2cpp::device::expf(x); }
CU2CPP_DEVICE_PURE float __exp10f(float x) noexcept { return cu2cpp::device::exp10f(x); }
CU2CPP_DEVICE_PURE float __logf(float x) noexcept { return cu2cpp::device::logf(x); }
CU2CPP_DEVICE_PURE float __log2f(float x) noexcept { return cu2cpp::device::log2f(x); }
CU2CPP_DEVICE_PURE float __log10f(float x) noexcept { return cu2cpp::device::log10f(x); }
CU2CPP_DEVICE_PURE float __tanhf(float x) noexcept { return cu2cpp::device::tanhf(x); }
CU2CPP_DEVICE_PURE float __sinf(float x) noexcept {
  return cu2cpp::math::kHasFma ? cu2cpp::math::roughSincos(x).sine : sinf(x);
}
CU2CPP_DEVICE_PURE float __cosf(float x) noexcept {
  return cu2cpp::math::kHasFma ? cu2cpp::math::roughSincos(x).cosine : cosf(x);
}
CU2CPP_DEVICE_PURE float __tanf(float x) noexcept { return __sinf(x) / __cosf(x); }
/// As on the GPU, a negative base and 0 to the power 0 give NaN.
CU2CPP_DEVICE_PURE float __powf(float x, float y) noexcept {
  return cu2cpp::device::exp2f(y * __log2f(x));
}
__device__ CU2CPP_INLINE void __sincosf(float x, float *sine, float *cosine) noexcept {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
