// make_float4 and its like, for C and C++.
#pragma once

#include "vector_types.h"

#ifdef __cplusplus
#define CU2CPP_MAKER __host__ __device__ CU2CPP_INLINE
#else
#define CU2CPP_MAKER static __inline__
#endif

#define CU2CPP_MAKE(Vector, parameters, ...)                                                       \
  CU2CPP_MAKER Vector make_##Vector parameters {                                                   \
    Vector made = {__VA_ARGS__};                                                                   \
    return made;                                                                                   \
  }
#define CU2CPP_MAKE_FAMILY(name, T)                                                                \
  CU2CPP_MAKE(name##1, (T x), x)                                                                   \
  CU2CPP_MAKE(name##2, (T x, T y), x, y)                                                           \
  CU2CPP_MAKE(name##3, (T x, T y, T z), x, y, z)                                                   \
  CU2CPP_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)
#define CU2CPP_MAKE_WIDE_FAMILY(name, T)                                                           \
  CU2CPP_MAKE_FAMILY(name, T)                                                                      \
  CU2CPP_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                       \
  CU2CPP_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

CU2CPP_MAKE_FAMILY(char, signed char)
CU2CPP_MAKE_FAMILY(uchar, unsigned char)
CU2CPP_MAKE_FAMILY(short, short)
CU2CPP_MAKE_FAMILY(ushort, unsigned short)
CU2CPP_MAKE_FAMILY(int, int)
CU2CPP_MAKE_FAMILY(uint, unsigned)
CU2CPP_MAKE_FAMILY(float, float)
CU2CPP_MAKE_WIDE_FAMILY(long, long)
CU2CPP_MAKE_WIDE_FAMILY(ulong, unsigned long)
CU2CPP_MAKE_WIDE_FAMILY(longlong, long long)
CU2CPP_MAKE_WIDE_FAMILY(ulonglong, unsigned long long)
CU2CPP_MAKE_WIDE_FAMILY(double, double)

#undef CU2CPP_MAKE_WIDE_FAMILY
#undef CU2CPP_MAKE_FAMILY
#undef CU2CPP_MAKE
#undef CU2CPP_MAKER
