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

/// Declares a function that cu2cpp lacks. It reads no argument, so it takes any.
#if defined(CU2CPP_PARSING)
#define CU2CPP_DECLARE_LACKING(Status, name) __attribute__((annotate("lacking"))) Status name(...);
#elif defined(__cplusplus) || __STDC_VERSION__ > 201710L
#define CU2CPP_DECLARE_LACKING(Status, name) Status name(...);
#else
#define CU2CPP_DECLARE_LACKING(Status, name) Status name();
#endif

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
