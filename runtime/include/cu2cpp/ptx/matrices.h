// The instructions with which a warp moves and multiplies matrices. Part of ptx.h.
#pragma once

#include "../packed_tile.h"
#include "registers.h"

namespace cu2cpp {
inline namespace v1 {
namespace ptx {

using tile::threadRank;

__device__ CU2CPP_INLINE uint32_t lane() { return threadRank() % 32; }

/// Where one of a lane's two elements of an 8 x 8 matrix lies, given the addresses of its rows.
__device__ CU2CPP_INLINE char *elementIn(char *const *rows, unsigned lane, unsigned part,
                                         bool transposed) {
  const unsigned group = lane / 4, inGroup = lane % 4 * 2 + part;
  return transposed ? rows[inGroup] + 2 * group : rows[group] + 2 * inGroup;
}

// Each group of eight lanes gives the addresses of one matrix's rows.

template <int count>
__device__ inline Pack<uint32_t, count> loadMatrices(const void *row, bool transposed) {
  Pack<uint16_t, 2 * count> elements;
  const auto step = [&](char *const *rows, unsigned lane) {
    for (int i = 0; i < 2 * count; ++i)
      __builtin_memcpy(elements.at + i, elementIn(rows + i / 2 * 8, lane, i % 2, transposed), 2);
  };
  tile::withAllLanes(static_cast<char *>(const_cast<void *>(row)), step, Site::here());
  return bitCast<Pack<uint32_t, count>>(elements);
}

template <int count>
__device__ inline void storeMatrices(void *row, Pack<uint32_t, count> values, bool transposed) {
  const auto elements = bitCast<Pack<uint16_t, 2 * count>>(values);
  const auto step = [&](char *const *rows, unsigned lane) {
    for (int i = 0; i < 2 * count; ++i)
      __builtin_memcpy(elementIn(rows + i / 2 * 8, lane, i % 2, transposed), elements.at + i, 2);
  };
  tile::withAllLanes(static_cast<char *>(row), step, Site::here());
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

/// What multiplyFragments does, for a tile::PackedProduct.
template <class Product, class D, class C, int count, class RegistersA, class RegistersB,
          int countOfC>
__device__ inline Pack<uint32_t, count> multiplyAsPacked(RegistersA a, RegistersB b,
                                                         Pack<uint32_t, countOfC> c, bool saturates,
                                                         uint32_t metadata, uint32_t selector) {
  typename Product::Registers own;
  static_assert(sizeof a == sizeof own.left && sizeof b == sizeof own.right,
                "wrong number of registers for this matrix");
  __builtin_memcpy(own.left, &a, sizeof a);
  __builtin_memcpy(own.right, &b, sizeof b);
  own.metadata = metadata;
  Pack<D, Product::Sums::kCount> sums;
  Product::multiplyAdd(sums.at, own, elementsIn<C, Product::Sums::kCount>(c).at, selector,
                       saturates, Site::here());
  return bitCast<Pack<uint32_t, count>>(sums);
}

template <int m, int k, class D, class A, class B, class C, int count, class... Registers>
__device__ inline Pack<uint32_t, count> multiplyFields(bool saturates, Registers... operands) {
  return multiplyAsPacked<tile::PackedProduct<m, k, A, B, false>, D, C, count>(operands...,
                                                                               saturates, 0, 0);
}

template <int m, int k, bool exclusiveOr, int count, class... Registers>
__device__ inline Pack<uint32_t, count> multiplyBits(Registers... operands) {
  using Bit = tile::Bit<exclusiveOr>;
  return multiplyFields<m, k, int, Bit, Bit, int, count>(false, operands...);
}

template <int k, class D, class A, class B, class C, int count, class... Registers>
__device__ inline Pack<uint32_t, count> multiplySparse(bool saturates, uint32_t metadata,
                                                       uint32_t selector, Registers... operands) {
  return multiplyAsPacked<tile::PackedProduct<16, k, A, B, true>, D, C, count>(
      operands..., saturates, metadata, selector);
}

/// Volta's `mma`, in which four groups of eight lanes each multiply an 8 x 4 by a 4 x 8 matrix.
/// A group is four lanes of each half of the warp, and the upper four hold rows 4 to 7.
struct QuadPair {
  static CU2CPP_PURE unsigned laneOf(unsigned member, unsigned peer) {
    return member / 4 * 16 + (peer & 12) + member % 4;
  }
  static CU2CPP_PURE unsigned memberOf(unsigned lane) { return lane / 16 * 4 + lane % 4; }

  template <class Sum> static CU2CPP_PURE tile::Place placeOf(unsigned member, unsigned i) {
    return sizeof(Sum) == 2 ? tile::Place{member, i}
                            : tile::Place{(member & 5) + (i & 2), (i & 5) + (member & 2)};
  }
};

/// An operand is `alongK` if a lane's four elements run along the dimension that is summed over.
template <bool leftAlongK, bool rightAlongK, class D, class A, class B, class C, int count,
          int countOfC>
__device__ inline Pack<uint32_t, count>
multiplyInQuadPairs(Pack<uint32_t, 2> a, Pack<uint32_t, 2> b, Pack<uint32_t, countOfC> c) {
  struct Registers {
    Pack<A, 4> operands[2];
    Pack<C, 8> addends;
  };
  Pack<D, 8> sums;
  const auto step = [&](const Registers *lanes, unsigned lane) {
    const auto factor = [&](int which, bool alongK, unsigned across, unsigned k) {
      const Registers &holder = lanes[QuadPair::laneOf(alongK ? across : (across & 4) + k, lane)];
      return tile::operand(holder.operands[which].at[alongK ? k : across % 4]);
    };
    for (unsigned i = 0; i < 8; ++i) {
      const tile::Place place = QuadPair::placeOf<D>(QuadPair::memberOf(lane), i);
      float product = 0;
      for (unsigned k = 0; k < 4; ++k)
        product += factor(0, leftAlongK, place.row, k) * factor(1, rightAlongK, place.column, k);
      // placeOf is its own inverse.
      const tile::Place addend = QuadPair::placeOf<C>(place.row, place.column);
      sums.at[i] = tile::sum<D>(lanes[QuadPair::laneOf(addend.row, lane)].addends.at[addend.column],
                                product, false);
    }
  };
  tile::withAllLanes(Registers{{elementsIn<A, 4>(a), elementsIn<B, 4>(b)}, elementsIn<C, 8>(c)},
                     step, Site::here());
  return bitCast<Pack<uint32_t, count>>(sums);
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
