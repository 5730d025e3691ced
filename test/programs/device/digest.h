// Runs an expression over many operands in a kernel, and prints a digest of its results.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>

/// A fixed sequence of words, in which edge cases are common.
struct Operands {
  uint64_t state;

  __device__ uint32_t word() {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    const uint32_t bits = state >> 32, kind = state >> 28 & 15, power = 1u << (bits >> 27);
    return kind == 0   ? power
           : kind == 1 ? power - 1
           : kind == 2 ? -power
           : kind == 3 ? bits >> 26
           : kind == 4 ? bits & 0x80ff80ff
                       : bits;
  }
  __device__ uint64_t wide() {
    const uint64_t high = word(), low = word();
    return state >> 26 & 3 ? high << 32 | low : int32_t(low);
  }
  /// Half of them are of a size at which integer conversions round or saturate.
  __device__ float single() {
    const uint32_t bits = word();
    return __uint_as_float(
        state >> 27 & 1 ? bits : (bits & 0x87ffffff) + (state >> 26 & 1 ? 0x3c000000 : 0x4a000000));
  }
  __device__ double twice() {
    const double near = single();
    const uint64_t bits = wide();
    return __longlong_as_double(
        state >> 25 & 3 && near == near ? __double_as_longlong(near) | (bits & 0xfffffff) : bits);
  }
};

template <class T> __device__ uint64_t bitsOf(T value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}
// Which NaN comes out is not specified.
__device__ inline uint64_t bitsOf(float value) {
  return value != value ? 1 : __float_as_uint(value);
}
__device__ inline uint64_t bitsOf(double value) {
  return value != value ? 1 : __double_as_longlong(value);
}

/// What an expression can use.
struct Draw {
  uint32_t a, b, c;
  uint64_t x, y;
  float f, g, h;
  double d, e;
};

__device__ __noinline__ inline void digest(const char *name, uint64_t (*evaluate)(const Draw &)) {
  Operands next{threadIdx.x + 1};
  uint64_t hash = 0;
  for (int i = 0; i < 4000; ++i) {
    const Draw draw{next.word(),   next.word(),   next.word(),   next.wide(),  next.wide(),
                    next.single(), next.single(), next.single(), next.twice(), next.twice()};
    hash = (hash ^ hash >> 29 ^ evaluate(draw)) * 0x9e3779b97f4a7c15ull;
  }
  printf("%08x %s\n", unsigned(hash >> 32), name);
}

#define DIGEST_AS(name, ...) digest(name, [](const Draw &v) -> uint64_t { __VA_ARGS__; })
#define DIGEST(...) DIGEST_AS(#__VA_ARGS__, return bitsOf(__VA_ARGS__))
#define MODES(name, ...)                                                                           \
  DIGEST(name##_rn(__VA_ARGS__)), DIGEST(name##_rz(__VA_ARGS__)), DIGEST(name##_ru(__VA_ARGS__)),  \
      DIGEST(name##_rd(__VA_ARGS__))
