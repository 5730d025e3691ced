// __half and __half2: IEEE 754's 16-bit floating type, and pairs of it.
#pragma once
#pragma GCC system_header

#include "cu2cpp/hide_macros.inc"

// Programs test these to learn that the types are declared.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "cu2cpp/qualifiers.h"

typedef struct {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#if defined(__cplusplus) && __cplusplus < 201402L
#error "cu2cpp's half and bfloat16 types need -std=c++14 or later"
#elif defined(__cplusplus)
#define CU2CPP_FORMAT Half
#define CU2CPP_WORD half
#define CU2CPP_SCALAR __half
#define CU2CPP_PAIR __half2
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define CU2CPP_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define CU2CPP_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define CU2CPP_WITH_PAIR_OPERATORS
#endif
#include "cu2cpp/narrow/family.inc"

typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif

#include "cu2cpp/restore_macros.inc"
