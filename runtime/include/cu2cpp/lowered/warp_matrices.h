// PTX's instructions on matrices, for all the lanes of a warp at once. Part of ptx.h. The results
// are those that the lanes get on fibers.
//
// Each register comes as an array of the 32 lanes' values. Four lanes share a row of 16 bytes, so
// such an array is a dense matrix of eight rows.
#pragma once

#include "../packed_tile.h"
#include "../ptx/registers.h"
#include "products.h"

namespace cu2cpp {
inline namespace v1 {
namespace ptx {

using Row = tile::Vector<uint16_t, 8>;
using AddressSpace = void *(uint64_t);

template <class Word>
CU2CPP_INLINE void transposeForWarp(unsigned /*active*/, const void *from, Word *to) {
  Row rows[8];
  __builtin_memcpy(rows, from, sizeof rows);
  tile::zipRows(rows);
  __builtin_memcpy(to, rows, sizeof rows);
}

/// Where the row lies whose address this lane gives.
template <AddressSpace space, int offset, class Address>
CU2CPP_INLINE void *rowAt(Address address) {
  return space(as<uint64_t>(address) + offset);
}

// Each group of eight lanes gives the addresses of one matrix's rows. Those of a lane that is not
// active are unset.

template <AddressSpace space, int offset, bool transposed, class Address, class... Words>
CU2CPP_INLINE void loadForWarp(unsigned active, const Address *addresses, Words *...registers) {
  void *const matrices[] = {registers...};
  for (unsigned matrix = 0; matrix < sizeof...(Words); ++matrix) {
    Row rows[8] = {};
#pragma GCC unroll 8
    for (unsigned row = 0; row < 8; ++row)
      if (const unsigned lane = 8 * matrix + row; active == ~0u || (active >> lane & 1))
        __builtin_memcpy(rows + row, rowAt<space, offset>(addresses[lane]), sizeof(Row));
    if (transposed)
      tile::zipRows(rows);
    __builtin_memcpy(matrices[matrix], rows, sizeof rows);
  }
}

template <AddressSpace space, int offset, bool transposed, class Address, class... Words>
CU2CPP_INLINE void storeForWarp(unsigned active, const Address *addresses,
                                const Words *...registers) {
  const void *const matrices[] = {registers...};
  for (unsigned matrix = 0; matrix < sizeof...(Words); ++matrix) {
    Row rows[8];
    __builtin_memcpy(rows, matrices[matrix], sizeof rows);
    if (transposed)
      tile::zipRows(rows);
    for (unsigned row = 0; row < 8; ++row)
      if (const unsigned lane = 8 * matrix + row; active >> lane & 1)
        __builtin_memcpy(rowAt<space, offset>(addresses[lane]), rows + row, sizeof(Row));
  }
}

/// d = a b + c, where b has eight columns. The sums lie in vectors as they lie in the registers,
/// where four neighbouring lanes share a row.
template <int m, int k, class D, class A, class B, class C, bool saturates> struct WarpProduct {
  static constexpr int kLanes = tile::kVectorBytes / 4, kVectors = 32 / kLanes;
  using Floats = tile::Vector<float, kLanes>;
  static constexpr int kRun = 4 / sizeof(A), kSteps = 4 * kRun, kBands = m / 8, kParts = k / kSteps;
  static constexpr int kLeft = kBands * kParts, kAddends = m * sizeof(C) / 16,
                       kRegisters = kLeft + kParts + kAddends + m * sizeof(D) / 16;

  using Bits =
      std::conditional_t<kRun == 4, uint8_t, std::conditional_t<kRun == 2, uint16_t, uint32_t>>;

  /// One register of b as kSteps rows, with the even columns first.
  template <size_t... place>
  static CU2CPP_INLINE void widenRight(float *to, const void *from, std::index_sequence<place...>) {
#ifdef __AVX512BW__
    tile::Vector<Bits, 8 * kSteps> columns;
    __builtin_memcpy(&columns, from, sizeof columns);
    const auto rows = __builtin_shufflevector(
        columns, columns, ((place % 4 * 2 + place / 4 % 2) * kSteps + place / 8)...);
#pragma GCC unroll 8
    for (int at = 0; at < 8 * kSteps; at += kLanes) {
      const Floats wide = tile::widenVector<B>(reinterpret_cast<const Bits *>(&rows) + at);
      __builtin_memcpy(to + at, &wide, sizeof wide);
    }
#else
    tile::Vector<uint32_t, 8> pairs[4];
    __builtin_memcpy(pairs, from, sizeof pairs);
#pragma GCC unroll 2
    for (int round = 0; round < 2; ++round) {
      const auto a = pairs[0], b = pairs[1], c = pairs[2], d = pairs[3];
      pairs[0] = __builtin_shufflevector(a, c, 0, 8, 1, 9, 4, 12, 5, 13);
      pairs[1] = __builtin_shufflevector(a, c, 2, 10, 3, 11, 6, 14, 7, 15);
      pairs[2] = __builtin_shufflevector(b, d, 0, 8, 1, 9, 4, 12, 5, 13);
      pairs[3] = __builtin_shufflevector(b, d, 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 16
    for (int step = 0; step < kSteps; ++step) {
      const auto bits = __builtin_convertvector(pairs[step / kRun] >> step % kRun * 32 / kRun,
                                                tile::Vector<Bits, 8>);
      tile::widenEight<B>(to + 8 * step, &bits);
    }
#endif
  }

  /// One register of a, as the first element of each lane, then the second, and so on.
  static CU2CPP_INLINE void widenLeft(Floats (&to)[kRun][kVectors], const void *from) {
    tile::Vector<uint32_t, kLanes> words[kVectors];
    __builtin_memcpy(words, from, sizeof words);
#pragma GCC unroll 32
    for (int i = 0; i < kRun * kVectors; ++i) {
      const auto bits = __builtin_convertvector(words[i % kVectors] >> i / kVectors * 32 / kRun,
                                                tile::Vector<Bits, kLanes>);
      to[i / kVectors][i % kVectors] = tile::widenVector<A>(&bits);
    }
  }

  /// Adds the terms whose left factors are held by the lane at `place` among the four of each row.
  template <int place, size_t... lane>
  static CU2CPP_INLINE void addTerms(Floats (&sums)[2][kVectors],
                                     const Floats (&left)[kRun][kVectors], const float *right,
                                     std::index_sequence<lane...>) {
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
#pragma GCC unroll 4
    for (int element = 0; element < kRun; ++element) {
      tile::Vector<float, 4> even, odd;
      __builtin_memcpy(&even, right + 8 * (place * kRun + element), sizeof even);
      __builtin_memcpy(&odd, right + 8 * (place * kRun + element) + 4, sizeof odd);
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        const Floats factor =
            __builtin_shufflevector(left[element][i], left[element][i], (lane / 4 * 4 + place)...);
        sums[0][i] += factor * __builtin_shufflevector(even, even, (lane % 4)...);
        sums[1][i] += factor * __builtin_shufflevector(odd, odd, (lane % 4)...);
      }
    }
  }

  /// `sums` are a band of eight rows. `c` and `d` lead to its registers.
  static CU2CPP_INLINE void addBand(const Floats (&sums)[2][kVectors], void *const *c,
                                    void *const *d) {
    // As the registers have them: the even columns and then the odd, or both in turn if they are
    // narrow.
    constexpr auto placeOf = [](size_t bytes, int odd, int lane) {
      return bytes == 4 ? 32 * odd + lane : 2 * lane + odd;
    };
    alignas(64) float products[2][32];
    __builtin_memcpy(products, sums, sizeof products);
    if constexpr (sizeof(C) == 4 && sizeof(D) == 4) {
#pragma GCC unroll 2
      for (int odd = 0; odd < 2; ++odd)
        addRegister(static_cast<char *>(d[odd]), static_cast<const char *>(c[odd]), products[odd]);
    } else {
      C addends[64];
      D results[64];
      for (size_t i = 0; i < sizeof(C) / 2; ++i)
        __builtin_memcpy(addends + 32 * i, c[i], 128);
      for (int lane = 0; lane < 32; ++lane)
#pragma GCC unroll 2
        for (int odd = 0; odd < 2; ++odd)
          results[placeOf(sizeof(D), odd, lane)] = tile::finish<D>(
              addends[placeOf(sizeof(C), odd, lane)], products[odd][lane], saturates);
      for (size_t i = 0; i < sizeof(D) / 2; ++i)
        __builtin_memcpy(d[i], results + 32 * i, 128);
    }
  }

  static CU2CPP_INLINE void addRegister(char *__restrict d, const char *__restrict c,
                                        const float *products) {
    for (int lane = 0; lane < 32; ++lane) {
      C addend;
      __builtin_memcpy(&addend, c + 4 * lane, 4);
      const D result = tile::finish<D>(addend, products[lane], saturates);
      __builtin_memcpy(d + 4 * lane, &result, 4);
    }
  }

  /// The registers of a, b, c and d, in that order.
  static CU2CPP_WARP_ROUTINE void run(void *const *registers) {
    alignas(64) float right[kParts][8 * kSteps];
    for (int part = 0; part < kParts; ++part)
      widenRight(right[part], registers[kLeft + part], std::make_index_sequence<8 * kSteps>());
    // A load repeats four factors across a vector for free, where a register needs a shuffle.
    asm("" : "+m"(right));
    void *const *c = registers + kLeft + kParts, *const *d = c + kAddends;
    for (int band = 0; band < kBands; ++band) {
      Floats sums[2][kVectors] = {}, left[kRun][kVectors];
      for (int part = 0; part < kParts; ++part) {
        widenLeft(left, registers[part * kBands + band]);
        addTerms<0>(sums, left, right[part], std::make_index_sequence<kLanes>());
        addTerms<1>(sums, left, right[part], std::make_index_sequence<kLanes>());
        addTerms<2>(sums, left, right[part], std::make_index_sequence<kLanes>());
        addTerms<3>(sums, left, right[part], std::make_index_sequence<kLanes>());
      }
      addBand(sums, c + band * sizeof(C) / 2, d + band * sizeof(D) / 2);
    }
  }
};

template <int m, int n, int k, class D, class A, class B, class C, bool saturates, class... Words>
CU2CPP_INLINE void multiplyForWarp(unsigned /*active*/, Words *...registers) {
  using Product = WarpProduct<m, k, D, A, B, C, saturates>;
  static_assert(n == 8 && sizeof(A) == sizeof(B) && sizeof...(Words) == Product::kRegisters,
                "wrong number of registers for this matrix");
  void *const all[] = {registers...};
  Product::run(all);
}

} // namespace ptx
} // namespace v1
} // namespace cu2cpp
