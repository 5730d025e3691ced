// What the runtime API and the driver API share: their linkage in C and C++, and one type.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
#define CU2CPP_BEGIN_C_API _Pragma("GCC visibility push(default)") extern "C" {
#define CU2CPP_END_C_API                                                                           \
  }                                                                                                \
  _Pragma("GCC visibility pop")
#define CU2CPP_DEFAULT(value) = value
#else
#define CU2CPP_BEGIN_C_API _Pragma("GCC visibility push(default)")
#define CU2CPP_END_C_API _Pragma("GCC visibility pop")
#define CU2CPP_DEFAULT(value)
#endif

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
