// __nv_bfloat16 and __nv_bfloat162: the upper 16 bits of a float, and pairs of them.
#pragma once
#pragma GCC system_header

#include "cu2cpp/hide_macros.inc"

// Programs test these to learn that the types are declared.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define CU2CPP_FORMAT Bfloat16
#define CU2CPP_WORD bfloat16
#define CU2CPP_SCALAR __nv_bfloat16
#define CU2CPP_PAIR __nv_bfloat162
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CU2CPP_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define CU2CPP_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define CU2CPP_WITH_PAIR_OPERATORS
#endif
#include "cu2cpp/narrow/family.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif

#include "cu2cpp/restore_macros.inc"
