// What the matrix products of wmma and of PTX have in common, where they serve a whole warp.
#pragma once

#include "../tile.h"

/// A kernel has many calls of each, and they do enough to be worth a call.
#define CU2CPP_WARP_ROUTINE __attribute__((noinline)) inline

namespace cu2cpp {
inline namespace v1 {
namespace tile {

#if defined(__AVX512F__)
constexpr size_t kVectorBytes = 64;
#elif defined(__AVX__)
constexpr size_t kVectorBytes = 32;
#else
constexpr size_t kVectorBytes = 16;
#endif

template <class T, int count> struct VectorOf {
  typedef T Type __attribute__((vector_size(count * sizeof(T))));
};
template <class T, int count> using Vector = typename VectorOf<T, count>::Type;

template <class T, class = narrow::Half> constexpr bool kIsHalf = false;
template <class T> constexpr bool kIsHalf<T, typename T::Format> = true;

/// Transposes a square matrix of 4 or 8 rows.
template <class Row, int count> CU2CPP_INLINE void zipRows(Row (&rows)[count]) {
#pragma GCC unroll 3
  for (int round = 1; round < count; round *= 2) {
    Row next[count];
#pragma GCC unroll 4
    for (int i = 0; i < count / 2; ++i) {
      const Row a = rows[i], b = rows[i + count / 2];
      if constexpr (count == 4) {
        next[2 * i] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        next[2 * i + 1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      } else {
        next[2 * i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
        next[2 * i + 1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
      }
    }
    __builtin_memcpy(rows, next, sizeof next);
  }
}

/// Eight elements, as the multiplier sees them.
template <class Element> CU2CPP_INLINE void widenEight(float *to, const void *from) {
  Element elements[8];
  __builtin_memcpy(static_cast<void *>(elements), from, sizeof elements);
#ifdef __F16C__
  if constexpr (kIsHalf<Element>) {
    Vector<short, 8> halves;
    __builtin_memcpy(&halves, from, sizeof halves);
    const Vector<float, 8> wide = __builtin_ia32_vcvtph2ps256(halves);
    return void(__builtin_memcpy(to, &wide, sizeof wide));
  }
#endif
  for (int i = 0; i < 8; ++i)
    to[i] = float(operand(elements[i]));
}

/// As many as fill a vector of floats.
template <class Element>
CU2CPP_INLINE Vector<float, kVectorBytes / 4> widenVector(const void *from) {
  Element elements[kVectorBytes / 4];
  __builtin_memcpy(static_cast<void *>(elements), from, sizeof elements);
  Vector<float, kVectorBytes / 4> wide{};
#if defined(__F16C__) && defined(__AVX__)
  if constexpr (kIsHalf<Element>) {
    Vector<short, kVectorBytes / 4> halves;
    __builtin_memcpy(&halves, from, sizeof halves);
#ifdef __AVX512F__
    constexpr int kAllLanes = 0xffff, kCurrentRounding = 4;
    return __builtin_ia32_vcvtph2ps512_mask(halves, wide, kAllLanes, kCurrentRounding);
#else
    return __builtin_ia32_vcvtph2ps256(halves);
#endif
  }
#endif
  float each[kVectorBytes / 4];
  for (size_t i = 0; i < kVectorBytes / 4; ++i)
    each[i] = float(operand(elements[i]));
  __builtin_memcpy(&wide, each, sizeof wide);
  return wide;
}

/// Copies elements, or widens a multiple of eight to floats.
template <int count, class To, class From> CU2CPP_INLINE void convertAll(To *to, const From *from) {
  if constexpr (std::is_same<To, From>::value) {
    __builtin_memcpy(static_cast<void *>(to), from, count * sizeof(To));
  } else {
    static_assert(count % 8 == 0, "wmma has no such shape for these elements");
#pragma GCC unroll 4
    for (int i = 0; i < count; i += 8)
      widenEight<From>(to + i, from + i);
  }
}

/// Adds `steps` terms to each of a patch of sums, which stays in registers. Each sum takes its
/// terms in order.
template <int steps, class Sums, int down, int across, class T>
CU2CPP_INLINE void addProducts(Sums (&sums)[down][across], const T *left, int leftStride,
                               const T *right, int rightStride) {
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
#pragma GCC unroll 4
  for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 2
    for (int j = 0; j < across; ++j) {
      Sums factor;
      __builtin_memcpy(&factor, right + step * rightStride + j * (sizeof factor / sizeof(T)),
                       sizeof factor);
#pragma GCC unroll 8
      for (int i = 0; i < down; ++i)
        sums[i][j] += left[i * leftStride + step] * factor;
    }
  }
}

/// As sum(), but a product of bytes comes as a float. That is exact, since 32 terms of up to 255 *
/// 255 stay below 2^24.
template <class D, class C, class T> CU2CPP_INLINE D finish(C c, T product, bool saturates) {
  if constexpr (std::is_integral<D>::value)
    return saturates ? sum<D>(c, int(product), true) : D(unsigned(c) + unsigned(int(product)));
  else
    return sum<D>(c, product, false);
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp
