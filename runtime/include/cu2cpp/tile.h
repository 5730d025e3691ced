// A matrix product that a warp computes together, with its operands spread over the lanes as an
// H100 spreads them. The lanes pool their elements, one of them multiplies, and each takes its
// share.
#pragma once

#include "../cuda_runtime.h"
#include "narrow/formats.h"

namespace cu2cpp {
inline namespace v1 {
namespace tile {

__device__ CU2CPP_INLINE unsigned threadRank() {
  return (builtin::threadIdx.z * builtin::blockDim.y + builtin::threadIdx.y) * builtin::blockDim.x +
         builtin::threadIdx.x;
}

enum class Role { Left, Right, Sum };

struct Place {
  unsigned row, column;
};

/// Where the lanes' elements lie in a matrix. Four lanes share a row (of the right operand, a
/// column), each with one run of adjacent elements, so that a warp covers 8 x 4 runs at a time.
template <Role role, int rows, int columns, class Element> struct Layout {
  static constexpr int kRows = rows, kColumns = columns, kCount = rows * columns / 32;
  static constexpr unsigned kRun = role == Role::Sum     ? 2
                                   : sizeof(Element) < 4 ? 4 / sizeof(Element)
                                                         : 1;

  static constexpr bool kTurned = role == Role::Right || (role == Role::Sum && rows < columns);

  static CU2CPP_PURE constexpr Place place(unsigned across, unsigned along) {
    return kTurned ? Place{along, across} : Place{across, along};
  }
  /// The place of an element is that of the lane's first, plus its own offset.
  static CU2CPP_PURE constexpr Place first(unsigned lane) {
    return place(lane / 4, lane % 4 * kRun);
  }
  /// The steps cover 16 rows (of the right operand, columns) before they go on to the next 16.
  static CU2CPP_PURE constexpr Place offset(unsigned element) {
    constexpr unsigned down = (kTurned ? columns : rows) > 8 ? 2 : 1,
                       along = (kTurned ? rows : columns) / (4 * kRun);
    constexpr bool alongFirst = role == Role::Right && columns < 32;
    const unsigned step = element / kRun, inBand = step % (down * along),
                   band = step / (down * along);
    return place(16 * band + 8 * (alongFirst ? inBand / along : inBand % down),
                 4 * kRun * (alongFirst ? inBand % along : inBand / down) + element % kRun);
  }

  /// Calls `visit(i, index)` for each element i of the lane and its index in memory.
  template <class Visit>
  static __device__ CU2CPP_INLINE void forEach(unsigned lane, size_t rowStride, size_t columnStride,
                                               Visit visit) {
    const size_t start = first(lane).row * rowStride + first(lane).column * columnStride;
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i)
      visit(i, start + offset(i).row * rowStride + offset(i).column * columnStride);
  }
};

// An operand as the multiplier sees it. Of a float, it sees just the bits of TF32.
CU2CPP_PURE float operand(float x) { return math::fromBits<float>(math::bitsOf(x) & ~0x1fffu); }
CU2CPP_PURE double operand(double x) { return x; }
CU2CPP_PURE int operand(int x) { return x; }
template <class T, class Format = typename T::Format> CU2CPP_PURE float operand(T x) {
  return Format::widen(x.__x);
}

/// Adds a product to an element of C, as an element of D.
template <class D, class C, class T> CU2CPP_PURE D sum(C c, T product, bool saturates) {
  if constexpr (std::is_class<C>::value) {
    return sum<D>(operand(c), product, saturates);
  } else if constexpr (std::is_class<D>::value) {
    return detail::bitCast<D>(D::Format::nearest(c + product));
  } else if constexpr (std::is_integral<D>::value) {
    const int64_t exact = int64_t(c) + product;
    return D(saturates ? detail::clamp<int64_t>(exact, INT32_MIN, INT32_MAX) : exact);
  } else {
    return c + product;
  }
}

/// One warp's part of a __shared__ variable.
template <int m, int n, int k, class T> struct Pool {
  T left[m * k], right[k * n], product[m * n];

  static __device__ CU2CPP_INLINE Pool &ofWarp(unsigned rank) {
    static SharedVariable pools = {
        "matrix operands", {__FILE__, __LINE__}, 32 * sizeof(Pool), 64, 0};
    return static_cast<Pool *>(sharedAddress(&pools))[rank / 32];
  }

  template <class A, class B>
  static __device__ CU2CPP_EFFECT("opaque") void contribute(const A *a, const B *b) {
    const unsigned rank = threadRank();
    T *left = ofWarp(rank).left, *right = ofWarp(rank).right;
    Layout<Role::Left, m, k, A>::forEach(rank % 32, k, 1,
                                         [&](int i, size_t at) { left[at] = operand(a[i]); });
    Layout<Role::Right, k, n, B>::forEach(rank % 32, n, 1,
                                          [&](int i, size_t at) { right[at] = operand(b[i]); });
  }

  static __device__ CU2CPP_EFFECT("opaque") void multiplyOnce() {
    if (threadRank() % 32 == 0)
      ofWarp(threadRank()).multiply();
  }

  template <class D, class C>
  static __device__ CU2CPP_EFFECT("opaque") void collect(D *d, const C *c, bool saturates) {
    const unsigned rank = threadRank();
    const T *product = ofWarp(rank).product;
    Layout<Role::Sum, m, n, D>::forEach(
        rank % 32, n, 1, [&](int i, size_t at) { d[i] = sum<D>(c[i], product[at], saturates); });
  }

  /// Keeps eight rows of one vector's width in registers.
  __device__ __attribute__((noinline)) void multiply() {
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
    typedef T Vector __attribute__((vector_size(32)));
    for (int row = 0; row < m; row += 8) {
      for (int column = 0; column < n; column += sizeof(Vector) / sizeof(T)) {
        Vector sums[8] = {}, factor;
        for (int step = 0; step < k; ++step) {
          __builtin_memcpy(&factor, right + step * n + column, sizeof factor);
#pragma GCC unroll 8
          for (int i = 0; i < 8; ++i)
            sums[i] += left[(row + i) * k + step] * factor;
        }
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i)
          __builtin_memcpy(product + (row + i) * n + column, sums + i, sizeof(Vector));
      }
    }
  }
};

/// d = a b + c, given this lane's elements of each. The whole warp must call it.
template <int m, int n, int k, class D, class A, class B, class C>
__device__ inline void multiplyAdd(D *d, const A *a, const B *b, const C *c, bool saturates,
                                   Site site) {
  using Operands = Pool<m, n, k, decltype(operand(*a))>;
  Operands::contribute(a, b);
  __syncwarp(0xffffffff, site);
  Operands::multiplyOnce();
  __syncwarp(0xffffffff, site);
  Operands::collect(d, c, saturates);
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp
