// CUDA's vector types, with the sizes and alignments that they have on a GPU, and dim3.
#pragma once

#include "cu2cpp/qualifiers.h"

#define CU2CPP_VECTORS(name, T)                                                                    \
  typedef struct name##1 { T x; }                                                                  \
  name##1;                                                                                         \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                                      \
  name##2;                                                                                         \
  typedef struct name##3 { T x, y, z; }                                                            \
  name##3;                                                                                         \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }           \
  name##4;

CU2CPP_VECTORS(char, signed char)
CU2CPP_VECTORS(uchar, unsigned char)
CU2CPP_VECTORS(short, short)
CU2CPP_VECTORS(ushort, unsigned short)
CU2CPP_VECTORS(int, int)
CU2CPP_VECTORS(uint, unsigned)
CU2CPP_VECTORS(long, long)
CU2CPP_VECTORS(ulong, unsigned long)
CU2CPP_VECTORS(longlong, long long)
CU2CPP_VECTORS(ulonglong, unsigned long long)
CU2CPP_VECTORS(float, float)
CU2CPP_VECTORS(double, double)
#undef CU2CPP_VECTORS

#define CU2CPP_ALIGNED_VECTORS(name, T)                                                            \
  typedef struct __align__(16) name##4_16a { T x, y, z, w; }                                       \
  name##4_16a;                                                                                     \
  typedef struct __align__(32) name##4_32a { T x, y, z, w; }                                       \
  name##4_32a;

CU2CPP_ALIGNED_VECTORS(long, long)
CU2CPP_ALIGNED_VECTORS(ulong, unsigned long)
CU2CPP_ALIGNED_VECTORS(longlong, long long)
CU2CPP_ALIGNED_VECTORS(ulonglong, unsigned long long)
CU2CPP_ALIGNED_VECTORS(double, double)
#undef CU2CPP_ALIGNED_VECTORS

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
