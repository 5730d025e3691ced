// The 8-bit floating types E4M3 and E5M2, singly and in twos and fours, and the scale E8M0. They
// only convert.
#pragma once
#pragma GCC system_header

#include "cu2cpp/hide_macros.inc"

// Programs test these to learn that the types are declared.
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
namespace cu2cpp {
inline namespace v1 {
namespace narrow {

CU2CPP_PURE float toOddFloat(__half x) { return __half2float(x); }
CU2CPP_PURE float toOddFloat(__nv_bfloat16 x) { return __bfloat162float(x); }

template <class T>
CU2CPP_PURE unsigned toFloat8(T value, __nv_saturation_t saturation,
                              __nv_fp8_interpretation_t kind) {
  const float x = toOddFloat(value);
  const bool saturate = saturation == __NV_SATFINITE;
  return kind == __NV_E4M3 ? Float8<3>::nearest(x, saturate) : Float8<2>::nearest(x, saturate);
}
template <class Pair>
CU2CPP_PURE unsigned toFloat8Pair(Pair pair, __nv_saturation_t saturation,
                                  __nv_fp8_interpretation_t kind) {
  return toFloat8(pair.x, saturation, kind) | toFloat8(pair.y, saturation, kind) << 8;
}
CU2CPP_PURE float fromFloat8(unsigned bits, __nv_fp8_interpretation_t kind) {
  return kind == __NV_E4M3 ? Float8<3>::widen(uint8_t(bits)) : Float8<2>::widen(uint8_t(bits));
}

/// E8M0 is a biased exponent alone, and drops the sign. It rounds upward or toward zero.
template <class T>
CU2CPP_PURE unsigned toExponent(T value, __nv_saturation_t saturation, cudaRoundMode rounding) {
  const uint32_t size = bitsOf(toOddFloat(value)) & 0x7fffffff;
  constexpr uint32_t kInfinity = 0x7f800000, kLeast = 0x400000;
  const uint32_t exponent =
      (size + (rounding == cudaRoundPosInf && size > kLeast ? 0x7fffff : 0)) >> 23;
  return size > kInfinity ? 0xff
                          : math::lesser(exponent, saturation == __NV_SATFINITE ? 0xfeu : 0xffu);
}

} // namespace narrow
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_TO_FP8(name, T, pairName, Pair)                                                     \
  CU2CPP_PURE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __nv_saturation_t saturation,       \
                                                          __nv_fp8_interpretation_t kind) {        \
    return cu2cpp::narrow::toFloat8(x, saturation, kind);                                          \
  }                                                                                                \
  CU2CPP_PURE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_fp8x2(                                 \
      Pair x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {                      \
    return cu2cpp::narrow::toFloat8Pair(x, saturation, kind);                                      \
  }
CU2CPP_TO_FP8(float, float, float2, float2)
CU2CPP_TO_FP8(double, double, double2, double2)
CU2CPP_TO_FP8(halfraw, __half, halfraw2, __half2)
CU2CPP_TO_FP8(bfloat16raw, __nv_bfloat16, bfloat16raw2, __nv_bfloat162)
#undef CU2CPP_TO_FP8

CU2CPP_PURE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                               __nv_fp8_interpretation_t kind) {
  return __float2half(cu2cpp::narrow::fromFloat8(x, kind));
}
CU2CPP_PURE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                   __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(x & 0xff, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

#define CU2CPP_TO_E8M0(name, T, pairName, Pair)                                                    \
  CU2CPP_PURE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(T x, __nv_saturation_t saturation,      \
                                                           cudaRoundMode rounding) {               \
    return cu2cpp::narrow::toExponent(x, saturation, rounding);                                    \
  }                                                                                                \
  CU2CPP_PURE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_e8m0x2(                                \
      Pair x, __nv_saturation_t saturation, cudaRoundMode rounding) {                              \
    return cu2cpp::narrow::toExponent(x.x, saturation, rounding) |                                 \
           cu2cpp::narrow::toExponent(x.y, saturation, rounding) << 8;                             \
  }
CU2CPP_TO_E8M0(float, float, float2, float2)
CU2CPP_TO_E8M0(double, double, double2, double2)
CU2CPP_TO_E8M0(bfloat16raw, __nv_bfloat16, bfloat162raw, __nv_bfloat162)
#undef CU2CPP_TO_E8M0

CU2CPP_PURE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {uint16_t(x == 0xff ? cu2cpp::narrow::kNan : x == 0 ? 0x40 : x << 7)};
}
CU2CPP_PURE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}

#define CU2CPP_EXPLICIT __host__ __device__ CU2CPP_INLINE explicit
#define CU2CPP_FROM(Self, T, kind)                                                                 \
  CU2CPP_EXPLICIT Self(T x) : __x(cu2cpp::narrow::toFloat8(x, __NV_SATFINITE, kind)) {}
#define CU2CPP_TO(T)                                                                               \
  CU2CPP_EXPLICIT operator T() const { return cu2cpp::narrow::toInteger<T>(float(*this)); }
#define CU2CPP_BOTH_WAYS(Self, T, kind)                                                            \
  CU2CPP_FROM(Self, T, kind) CU2CPP_FROM(Self, unsigned T, kind) CU2CPP_TO(T) CU2CPP_TO(unsigned T)
#define CU2CPP_PACK(pair, kind) cu2cpp::narrow::toFloat8Pair(pair, __NV_SATFINITE, kind)
#define CU2CPP_PART(index, kind) cu2cpp::narrow::fromFloat8(__x >> 8 * (index), kind)

#define CU2CPP_FP8_TYPES(One, Two, Four, kind)                                                     \
  struct One {                                                                                     \
    __nv_fp8_storage_t __x;                                                                        \
    One() = default;                                                                               \
    CU2CPP_FROM(One, float, kind)                                                                  \
    CU2CPP_FROM(One, double, kind)                                                                 \
    CU2CPP_FROM(One, __half, kind)                                                                 \
    CU2CPP_FROM(One, __nv_bfloat16, kind)                                                          \
    CU2CPP_BOTH_WAYS(One, short, kind)                                                             \
    CU2CPP_BOTH_WAYS(One, int, kind)                                                               \
    CU2CPP_BOTH_WAYS(One, long, kind)                                                              \
    CU2CPP_BOTH_WAYS(One, long long, kind)                                                         \
    CU2CPP_TO(char)                                                                                \
    CU2CPP_TO(signed char)                                                                         \
    CU2CPP_TO(unsigned char)                                                                       \
    CU2CPP_EXPLICIT operator float() const { return CU2CPP_PART(0, kind); }                        \
    CU2CPP_EXPLICIT operator double() const { return CU2CPP_PART(0, kind); }                       \
    CU2CPP_EXPLICIT operator __half() const { return __float2half(CU2CPP_PART(0, kind)); }         \
    CU2CPP_EXPLICIT operator __nv_bfloat16() const {                                               \
      return __float2bfloat16(CU2CPP_PART(0, kind));                                               \
    }                                                                                              \
    CU2CPP_EXPLICIT operator bool() const { return (__x & 0x7f) != 0; }                            \
  };                                                                                               \
  struct Two {                                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    Two() = default;                                                                               \
    CU2CPP_EXPLICIT Two(float2 x) : __x(CU2CPP_PACK(x, kind)) {}                                   \
    CU2CPP_EXPLICIT Two(double2 x) : __x(CU2CPP_PACK(x, kind)) {}                                  \
    CU2CPP_EXPLICIT Two(__half2 x) : __x(CU2CPP_PACK(x, kind)) {}                                  \
    CU2CPP_EXPLICIT Two(__nv_bfloat162 x) : __x(CU2CPP_PACK(x, kind)) {}                           \
    CU2CPP_EXPLICIT operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }     \
    CU2CPP_EXPLICIT operator float2() const {                                                      \
      return {CU2CPP_PART(0, kind), CU2CPP_PART(1, kind)};                                         \
    }                                                                                              \
  };                                                                                               \
  struct Four {                                                                                    \
    __nv_fp8x4_storage_t __x;                                                                      \
    Four() = default;                                                                              \
    CU2CPP_EXPLICIT Four(float4 x)                                                                 \
        : __x(CU2CPP_PACK(x, kind) | CU2CPP_PACK((float2{x.z, x.w}), kind) << 16) {}               \
    CU2CPP_EXPLICIT Four(double4 x)                                                                \
        : __x(CU2CPP_PACK(x, kind) | CU2CPP_PACK((double2{x.z, x.w}), kind) << 16) {}              \
    CU2CPP_EXPLICIT Four(__half2 low, __half2 high)                                                \
        : __x(CU2CPP_PACK(low, kind) | CU2CPP_PACK(high, kind) << 16) {}                           \
    CU2CPP_EXPLICIT Four(__nv_bfloat162 low, __nv_bfloat162 high)                                  \
        : __x(CU2CPP_PACK(low, kind) | CU2CPP_PACK(high, kind) << 16) {}                           \
    CU2CPP_EXPLICIT operator float4() const {                                                      \
      return {CU2CPP_PART(0, kind), CU2CPP_PART(1, kind), CU2CPP_PART(2, kind),                    \
              CU2CPP_PART(3, kind)};                                                               \
    }                                                                                              \
  };

CU2CPP_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
CU2CPP_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

struct __nv_fp8_e8m0 {
  __nv_fp8_storage_t __x;
  __nv_fp8_e8m0() = default;
  template <class T>
  CU2CPP_EXPLICIT __nv_fp8_e8m0(T x)
      : __x(cu2cpp::narrow::toExponent(x, __NV_SATFINITE, cudaRoundPosInf)) {}
  CU2CPP_EXPLICIT operator __nv_bfloat16() const { return __nv_cvt_e8m0_to_bf16raw(__x); }
  CU2CPP_EXPLICIT operator float() const { return __bfloat162float(__nv_cvt_e8m0_to_bf16raw(__x)); }
  CU2CPP_EXPLICIT operator double() const { return float(*this); }
};

#undef CU2CPP_FP8_TYPES
#undef CU2CPP_PART
#undef CU2CPP_PACK
#undef CU2CPP_BOTH_WAYS
#undef CU2CPP_TO
#undef CU2CPP_FROM
#undef CU2CPP_EXPLICIT
#endif

#include "cu2cpp/restore_macros.inc"
