// The instructions with which a warp moves and multiplies matrices. Part of ptx.h.
#pragma once

#include "../tile.h"
#include "registers.h"

namespace cu2cpp {
inline namespace v1 {
namespace ptx {

using tile::threadRank;

__device__ CU2CPP_INLINE uint32_t lane() { return threadRank() % 32; }

/// Where one of the lane's two elements of an 8 x 8 matrix lies. Each group of eight lanes gives
/// the addresses of one matrix's rows. The whole warp must call it.
__device__ inline uint16_t *elementAt(const void *row, int matrix, int part, bool transposed) {
  const uint32_t group = lane() / 4, inGroup = lane() % 4 * 2 + part;
  const uintptr_t start =
      __shfl_sync(~0u, uintptr_t(row), int(8 * matrix + (transposed ? inGroup : group)));
  return reinterpret_cast<uint16_t *>(start) + (transposed ? group : inGroup);
}

template <int count>
__device__ inline Pack<uint32_t, count> loadMatrices(const void *row, bool transposed) {
  Pack<uint32_t, count> result;
  for (int i = 0; i < count; ++i) {
    const uint16_t *low = elementAt(row, i, 0, transposed);
    const uint16_t *high = transposed ? elementAt(row, i, 1, true) : low + 1;
    result.at[i] = *low | uint32_t(*high) << 16;
  }
  __syncwarp();
  return result;
}

template <int count>
__device__ inline void storeMatrices(void *row, Pack<uint32_t, count> values, bool transposed) {
  for (int i = 0; i < count; ++i) {
    uint16_t *low = elementAt(row, i, 0, transposed);
    uint16_t *high = transposed ? elementAt(row, i, 1, true) : low + 1;
    *low = uint16_t(values.at[i]);
    *high = uint16_t(values.at[i] >> 16);
  }
  __syncwarp();
}

/// Each lane holds two neighbours in a row of an 8 x 8 matrix.
__device__ inline uint32_t transposeMatrix(uint32_t pair) {
  const uint32_t column = lane() / 4, source = lane() % 4 * 8 + column / 2;
  const uint32_t upper = __shfl_sync(~0u, pair, int(source));
  const uint32_t lower = __shfl_sync(~0u, pair, int(source + 4));
  return __byte_perm(upper, lower, column % 2 ? 0x7632 : 0x5410);
}

/// The first `count` elements in some registers. wmma gives some operands more than they need.
template <class Element, int count, class Registers>
__device__ CU2CPP_INLINE Pack<Element, count> elementsIn(const Registers &registers) {
  Pack<Element, count> elements;
  static_assert(sizeof registers >= sizeof elements, "too few registers for this matrix");
  __builtin_memcpy(&elements, &registers, sizeof elements);
  return elements;
}

/// d = a b + c, for elements of types D, A, B and C packed in registers. D takes `count` of them.
template <int m, int n, int k, class D, class A, class B, class C, int count, class RegistersA,
          class RegistersB, class Register, int countOfC>
__device__ inline Pack<Register, count>
multiplyFragments(RegistersA a, RegistersB b, Pack<Register, countOfC> c, bool saturates = false) {
  const auto left = elementsIn<A, m * k / 32>(a);
  const auto right = elementsIn<B, k * n / 32>(b);
  const auto addends = elementsIn<C, m * n / 32>(c);
  Pack<D, m * n / 32> sums;
  tile::multiplyAdd<m, n, k>(sums.at, left.at, right.at, addends.at, saturates, Site::here());
  return bitCast<Pack<Register, count>>(sums);
}

/// `mma`, as files of format 1 call it.
template <int m, int k, class Sum, class A, class B, int count, class RegistersA, class RegistersB,
          class Register>
__device__ inline Pack<Register, count> multiplyMatrices(RegistersA a, RegistersB b,
                                                         Pack<Register, count> c) {
  return multiplyFragments<m, 8, k, Sum, A, B, Sum, count>(a, b, c);
}

/// Loads and stores one operand of wmma. The lanes of a GPU do that at one moment, so no lane may
/// be ahead or behind.
template <tile::Role role, int rows, int columns, class Element> struct Fragment {
  using Layout = tile::Layout<role, rows, columns, Element>;
  using Register = std::conditional_t<sizeof(Element) == 8, double, uint32_t>;
  static constexpr int kCount = Layout::kCount;
  /// Stands for the stride of a matrix that has no padding.
  static constexpr size_t kPacked = ~size_t(0);

  template <class Visit>
  static __device__ void forEach(bool byColumns, size_t stride, Visit visit) {
    if (stride == kPacked)
      stride = byColumns ? rows : columns;
    __syncwarp();
    Layout::forEach(lane(), byColumns ? 1 : stride, byColumns ? stride : 1, visit);
    __syncwarp();
  }

  /// Registers that are left over repeat the first elements.
  template <int count>
  static __device__ Pack<Register, count> load(const void *memory, bool byColumns,
                                               size_t stride = kPacked) {
    constexpr int kHeld = count * sizeof(Register) / sizeof(Element);
    static_assert(kHeld >= kCount, "too few registers for this matrix");
    Pack<Element, kHeld> elements;
    forEach(byColumns, stride, [&](int i, size_t at) {
      __builtin_memcpy(elements.at + i, static_cast<const Element *>(memory) + at, sizeof(Element));
    });
    for (int i = kCount; i < kHeld; ++i)
      elements.at[i] = elements.at[i - kCount];
    return bitCast<Pack<Register, count>>(elements);
  }

  template <class Registers>
  static __device__ void store(void *memory, Registers registers, bool byColumns,
                               size_t stride = kPacked) {
    const auto elements = elementsIn<Element, kCount>(registers);
    forEach(byColumns, stride, [&](int i, size_t at) {
      __builtin_memcpy(static_cast<Element *>(memory) + at, elements.at + i, sizeof(Element));
    });
  }
};

template <int m, int n, int k, class Element> struct Fragments {
  using Left = Fragment<tile::Role::Left, m, k, Element>;
  using Right = Fragment<tile::Role::Right, k, n, Element>;
  using Sum = Fragment<tile::Role::Sum, m, n, Element>;
};

} // namespace ptx
} // namespace v1
} // namespace cu2cpp
