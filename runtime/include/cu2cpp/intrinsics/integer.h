// Integer intrinsics: bit counts, permutations, wide products and dot products.
#pragma once

#include "../../vector_types.h"
#include "../bits.h"

CU2CPP_DEVICE_PURE int __popc(unsigned x) { return __builtin_popcount(x); }
CU2CPP_DEVICE_PURE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
CU2CPP_DEVICE_PURE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
CU2CPP_DEVICE_PURE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
CU2CPP_DEVICE_PURE int __ffs(int x) { return __builtin_ffs(x); }
CU2CPP_DEVICE_PURE int __ffsll(long long x) { return __builtin_ffsll(x); }

CU2CPP_DEVICE_PURE unsigned __brev(unsigned x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(x);
}
CU2CPP_DEVICE_PURE unsigned long long __brevll(unsigned long long x) {
  return uint64_t(__brev(unsigned(x))) << 32 | __brev(unsigned(x >> 32));
}

CU2CPP_PURE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
CU2CPP_PURE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
CU2CPP_PURE unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

CU2CPP_DEVICE_PURE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  using cu2cpp::detail::byteOfPair;
  return byteOfPair(x, y, selector) | byteOfPair(x, y, selector >> 4) << 8 |
         byteOfPair(x, y, selector >> 8) << 16 | byteOfPair(x, y, selector >> 12) << 24;
}

/// The position of the `offset`th set bit from `base`, upward or downward; all ones if none.
CU2CPP_DEVICE_PURE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : ~0u;
  const int direction = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += direction) {
    offset -= mask >> position & 1 ? direction : 0;
    if (offset == 0)
      return position;
  }
  return ~0u;
}

CU2CPP_DEVICE_PURE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
  return count == 0 ? high : count >= 32 ? low : high << count | low >> (32 - count);
}
CU2CPP_DEVICE_PURE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
  return count == 0 ? low : count >= 32 ? high : low >> count | high << (32 - count);
}
CU2CPP_DEVICE_PURE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
  return __funnelshift_lc(low, high, count & 31);
}
CU2CPP_DEVICE_PURE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
  return __funnelshift_rc(low, high, count & 31);
}

CU2CPP_DEVICE_PURE int __mulhi(int a, int b) { return int(int64_t(a) * b >> 32); }
CU2CPP_DEVICE_PURE unsigned __umulhi(unsigned a, unsigned b) {
  return unsigned(uint64_t(a) * b >> 32);
}
CU2CPP_DEVICE_PURE long long __mul64hi(long long a, long long b) {
  return int64_t(__int128_t(a) * b >> 64);
}
CU2CPP_DEVICE_PURE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return uint64_t(__uint128_t(a) * b >> 64);
}
CU2CPP_DEVICE_PURE int __mul24(int a, int b) {
  return int(unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8));
}
CU2CPP_DEVICE_PURE unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}

CU2CPP_DEVICE_PURE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
CU2CPP_DEVICE_PURE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
CU2CPP_DEVICE_PURE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
CU2CPP_DEVICE_PURE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

CU2CPP_DEVICE_PURE unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return sum + (a > b ? a - b : b - a);
}
CU2CPP_DEVICE_PURE unsigned __sad(int a, int b, unsigned sum) {
  return __usad(a ^ 0x80000000, b ^ 0x80000000, sum);
}

namespace cu2cpp {
inline namespace v1 {
namespace detail {

/// The sum of the products of two words' bytes, each of which has the signedness of its word. Our
/// plugin for vectors gives the calls a processor's own instruction, and inlines those that remain.
template <class A, class B>
#ifdef CU2CPP_EXPLICIT_VECTORS
__device__ CU2CPP_EFFECT("pure") __attribute__((const, noinline))
#else
CU2CPP_DEVICE_PURE
#endif
unsigned dotOfBytes(A a, B b) noexcept {
  const auto product = [&](int above) {
    return unsigned(A(unsigned(a) << above) >> 24) * unsigned(B(unsigned(b) << above) >> 24);
  };
  return product(0) + product(8) + product(16) + product(24);
}

} // namespace detail
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_DOT_PRODUCTS(T, Bytes, Halves)                                                      \
  CU2CPP_DEVICE_PURE T __dp4a(T a, T b, T sum) {                                                   \
    return T(unsigned(sum) + cu2cpp::detail::dotOfBytes(a, b));                                    \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __dp4a(Bytes a, Bytes b, T sum) {                                           \
    return __dp4a(cu2cpp::detail::bitCast<T>(a), cu2cpp::detail::bitCast<T>(b), sum);              \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __dp2a_lo(Halves a, Bytes b, T sum) {                                       \
    return T(unsigned(sum) + (a.x * b.x + a.y * b.y));                                             \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __dp2a_hi(Halves a, Bytes b, T sum) {                                       \
    return T(unsigned(sum) + (a.x * b.z + a.y * b.w));                                             \
  }                                                                                                \
  CU2CPP_PACKED_DOT_PRODUCT(__dp2a_lo, T, Halves, Bytes)                                           \
  CU2CPP_PACKED_DOT_PRODUCT(__dp2a_hi, T, Halves, Bytes)
#define CU2CPP_PACKED_DOT_PRODUCT(name, T, A, B)                                                   \
  CU2CPP_DEVICE_PURE T name(T a, T b, T sum) {                                                     \
    return name(cu2cpp::detail::bitCast<A>(a), cu2cpp::detail::bitCast<B>(b), sum);                \
  }

CU2CPP_DOT_PRODUCTS(int, char4, short2)
CU2CPP_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef CU2CPP_PACKED_DOT_PRODUCT
#undef CU2CPP_DOT_PRODUCTS
