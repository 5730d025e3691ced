// Matrix products whose elements are smaller than a byte, or whose left operand is sparse. They
// stay packed in the lanes' registers, and each lane works out its own sums.
#pragma once

#include "lane_table.h"

namespace cu2cpp {
inline namespace v1 {
namespace tile {

/// Names an integer type that is smaller than a byte.
template <int bits, bool isSigned> struct Field {};
/// Names the type of a single bit, with what takes the place of multiplication.
template <bool exclusiveOr> struct Bit {};

/// `read` gives what lies at the low end of a word, which covers kStep bits.
template <class Element> struct Packing {
  static constexpr unsigned kBits = 8 * sizeof(Element), kStep = kBits;
  static CU2CPP_PURE auto read(uint32_t word) {
    Element element;
    __builtin_memcpy(&element, &word, sizeof element);
    return operand(element);
  }
  template <class T> static CU2CPP_PURE T multiply(T a, T b) { return a * b; }
};

template <int bits, bool isSigned> struct Packing<Field<bits, isSigned>> {
  static constexpr unsigned kBits = bits, kStep = bits;
  static constexpr int kLowest = isSigned ? -(1 << (bits - 1)) : 0,
                       kHighest = kLowest + (1 << bits) - 1;
  static CU2CPP_PURE int read(uint32_t word) {
    return int((word - kLowest) % (1u << bits)) + kLowest;
  }
  static CU2CPP_PURE int multiply(int a, int b) { return a * b; }
};

template <bool exclusiveOr> struct Packing<Bit<exclusiveOr>> {
  static constexpr unsigned kBits = 1, kStep = 32;
  static CU2CPP_PURE uint32_t read(uint32_t word) { return word; }
  static CU2CPP_PURE int multiply(uint32_t a, uint32_t b) {
    return __builtin_popcount(exclusiveOr ? a ^ b : a & b);
  }
};

/// The product of an m x k and a k x 8 matrix. The registers are laid out as Layout says. A sparse
/// left operand holds two of each four units of a row, and its metadata says which two.
template <int m, int k, class A, class B, bool sparse> struct PackedProduct {
  static constexpr unsigned kRightBits = k * Packing<B>::kBits,
                            kLeftBits = sparse ? kRightBits / 2 : kRightBits;
  static constexpr unsigned kUnitBits = Packing<A>::kBits < 16 ? 8 : 16;

  using Sums = Layout<Role::Sum, m, 8, int>;

  struct Registers {
    uint32_t left[m * kLeftBits / 1024], right[8 * kRightBits / 1024], metadata;
  };

  /// The row's register that holds this bit of it, shifted to start there.
  static CU2CPP_PURE uint32_t leftAt(const Registers *lanes, unsigned row, unsigned bit) {
    return lanes[row % 8 * 4 + bit / 32 % 4].left[bit / 128 * (m / 8) + row / 8] >> bit % 32;
  }
  static CU2CPP_PURE uint32_t rightAt(const Registers *lanes, unsigned column, unsigned bit) {
    return lanes[column * 4 + bit / 32 % 4].right[bit / 128] >> bit % 32;
  }

  /// Where a bit of a sparse row would lie in the dense one. Each unit has two bits of metadata.
  /// Four lanes serve two rows; if fewer can hold it all, `selector` says which of them do.
  static CU2CPP_PURE unsigned denseBit(const Registers *lanes, unsigned selector, unsigned row,
                                       unsigned bit) {
    constexpr unsigned kHolders = kLeftBits / kUnitBits / 8, kRunOfRow = kUnitBits == 8 ? 16 : 8;
    const unsigned unit = bit / kUnitBits,
                   index = (unit / kRunOfRow * 2 + row / 8) * kRunOfRow + unit % kRunOfRow;
    const uint32_t metadata = lanes[row % 8 * 4 + (selector * kHolders + index / 16) % 4].metadata;
    return (unit / 2 * 4 + (metadata >> index % 16 * 2 & 3)) * kUnitBits + bit % kUnitBits;
  }

  static CU2CPP_PURE auto dot(const Registers *lanes, unsigned selector, Place place) {
    const auto term = [&](unsigned bit) {
      const unsigned dense = sparse ? denseBit(lanes, selector, place.row, bit) : bit;
      return Packing<A>::multiply(Packing<A>::read(leftAt(lanes, place.row, bit)),
                                  Packing<B>::read(rightAt(lanes, place.column, dense)));
    };
    auto total = term(0);
    for (unsigned bit = Packing<A>::kStep; bit < kLeftBits; bit += Packing<A>::kStep)
      total += term(bit);
    return total;
  }

  /// d = a b + c, given this lane's part of each. The whole warp must call it.
  template <class D, class C>
  static __device__ void multiplyAdd(D *d, const Registers &own, const C *c, unsigned selector,
                                     bool saturates, Site site) {
    const auto step = [&](const Registers *lanes, unsigned lane) {
      Sums::forEach(lane, 8, 1, [&](int i, size_t at) {
        d[i] = sum<D>(c[i], dot(lanes, selector, {unsigned(at / 8), unsigned(at % 8)}), saturates);
      });
    };
    withAllLanes(own, step, site);
  }
};

} // namespace tile
} // namespace v1
} // namespace cu2cpp
