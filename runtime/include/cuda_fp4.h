// The 4-bit floating type E2M1, singly and in twos and fours. It only converts.
#pragma once
#pragma GCC system_header

#include "cu2cpp/hide_macros.inc"

#include "cuda_fp8.h"

typedef __nv_fp8_storage_t __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
namespace cu2cpp {
inline namespace v1 {
namespace narrow {

/// The values are 0, 0.5, 1, 1.5, 2, 3, 4 and 6, with either sign.
CU2CPP_PURE float fromFloat4(unsigned bits) {
  return 16384 * Half::widen(uint16_t((bits & 8) << 12 | (bits & 7) << 9));
}

/// Saturates, and gives the largest value for a NaN. Rounds to nearest or toward zero.
template <class T>
CU2CPP_PURE unsigned toFloat4(T value, cudaRoundMode rounding = cudaRoundNearest) {
  const float x = toOddFloat(value), size = math::lesser(math::fabs(x), 6.0f);
  const unsigned exponent = size < 2 ? 0 : size < 4 ? 1 : 2;
  const float steps = 2 * size / float(1 << exponent);
  const float whole = rounding == cudaRoundZero ? __builtin_truncf(steps) : __builtin_rintf(steps);
  return x != x ? 7 : (unsigned(whole) + 2 * exponent) | (bitsOf(x) >> 28 & 8);
}
template <class Pair>
CU2CPP_PURE unsigned toFloat4Pair(Pair pair, cudaRoundMode rounding = cudaRoundNearest) {
  return toFloat4(pair.x, rounding) | toFloat4(pair.y, rounding) << 4;
}

} // namespace narrow
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_TO_FP4(name, T, pairName, Pair)                                                     \
  CU2CPP_PURE __nv_fp4_storage_t __nv_cvt_##name##_to_fp4(T x, __nv_fp4_interpretation_t,          \
                                                          cudaRoundMode rounding) {                \
    return cu2cpp::narrow::toFloat4(x, rounding);                                                  \
  }                                                                                                \
  CU2CPP_PURE __nv_fp4x2_storage_t __nv_cvt_##pairName##_to_fp4x2(                                 \
      Pair x, __nv_fp4_interpretation_t, cudaRoundMode rounding) {                                 \
    return cu2cpp::narrow::toFloat4Pair(x, rounding);                                              \
  }
CU2CPP_TO_FP4(float, float, float2, float2)
CU2CPP_TO_FP4(double, double, double2, double2)
CU2CPP_TO_FP4(halfraw, __half, halfraw2, __half2)
CU2CPP_TO_FP4(bfloat16raw, __nv_bfloat16, bfloat16raw2, __nv_bfloat162)
#undef CU2CPP_TO_FP4

CU2CPP_PURE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x, __nv_fp4_interpretation_t) {
  return __float2half(cu2cpp::narrow::fromFloat4(x));
}
CU2CPP_PURE __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t x,
                                                   __nv_fp4_interpretation_t kind) {
  return {__nv_cvt_fp4_to_halfraw(x, kind).x, __nv_cvt_fp4_to_halfraw(x >> 4, kind).x};
}

#define CU2CPP_EXPLICIT __host__ __device__ CU2CPP_INLINE explicit
#define CU2CPP_PART(index) cu2cpp::narrow::fromFloat4(__x >> 4 * (index))

struct __nv_fp4_e2m1 {
  __nv_fp4_storage_t __x;
  __nv_fp4_e2m1() = default;
  template <class T> CU2CPP_EXPLICIT __nv_fp4_e2m1(T x) : __x(cu2cpp::narrow::toFloat4(x)) {}
  CU2CPP_EXPLICIT operator float() const { return CU2CPP_PART(0); }
  CU2CPP_EXPLICIT operator double() const { return CU2CPP_PART(0); }
  CU2CPP_EXPLICIT operator __half() const { return __float2half(CU2CPP_PART(0)); }
  CU2CPP_EXPLICIT operator __nv_bfloat16() const { return __float2bfloat16(CU2CPP_PART(0)); }
};

struct __nv_fp4x2_e2m1 {
  __nv_fp4x2_storage_t __x;
  __nv_fp4x2_e2m1() = default;
  template <class Pair>
  CU2CPP_EXPLICIT __nv_fp4x2_e2m1(Pair x) : __x(cu2cpp::narrow::toFloat4Pair(x)) {}
  CU2CPP_EXPLICIT operator float2() const { return {CU2CPP_PART(0), CU2CPP_PART(1)}; }
  CU2CPP_EXPLICIT operator __half2() const { return __nv_cvt_fp4x2_to_halfraw2(__x, __NV_E2M1); }
};

struct __nv_fp4x4_e2m1 {
  __nv_fp4x4_storage_t __x;
  __nv_fp4x4_e2m1() = default;
  template <class Pair>
  CU2CPP_EXPLICIT __nv_fp4x4_e2m1(Pair low, Pair high)
      : __x(cu2cpp::narrow::toFloat4Pair(low) | cu2cpp::narrow::toFloat4Pair(high) << 8) {}
  CU2CPP_EXPLICIT __nv_fp4x4_e2m1(float4 x) : __nv_fp4x4_e2m1(float2{x.x, x.y}, float2{x.z, x.w}) {}
  CU2CPP_EXPLICIT operator float4() const {
    return {CU2CPP_PART(0), CU2CPP_PART(1), CU2CPP_PART(2), CU2CPP_PART(3)};
  }
};

#undef CU2CPP_PART
#undef CU2CPP_EXPLICIT
#endif

#include "cu2cpp/restore_macros.inc"
