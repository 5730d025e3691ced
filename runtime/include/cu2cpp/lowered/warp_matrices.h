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

/// d = a b + c, where b has eight columns. A row of sums is one vector, with the even columns
/// first.
template <int m, int k, class D, class A, class B, class C, bool saturates> struct WarpProduct {
  using Floats = tile::Vector<float, 8>;
  static constexpr int kRun = 4 / sizeof(A), kSteps = 4 * kRun, kBands = m / 8, kParts = k / kSteps;
  static constexpr int kLeft = kBands * kParts, kAddends = m * sizeof(C) / 16,
                       kRegisters = kLeft + kParts + kAddends + m * sizeof(D) / 16;

  /// One register of b as kSteps rows.
  static CU2CPP_INLINE void widenRight(float *to, const void *from) {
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
    using Bits =
        std::conditional_t<kRun == 4, uint8_t, std::conditional_t<kRun == 2, uint16_t, uint32_t>>;
#pragma GCC unroll 16
    for (int step = 0; step < kSteps; ++step) {
      const auto bits = __builtin_convertvector(pairs[step / kRun] >> step % kRun * 32 / kRun,
                                                tile::Vector<Bits, 8>);
      tile::widenEight<B>(to + 8 * step, &bits);
    }
  }

  /// `sums` are a band of eight rows. `c` and `d` lead to its registers.
  static CU2CPP_INLINE void addBand(const Floats (&sums)[8][1], void *const *c, void *const *d) {
    // As the registers have them: the even columns and then the odd, or both in turn if they are
    // narrow.
    constexpr auto placeOf = [](size_t bytes, int odd, int lane) {
      return bytes == 4 ? 32 * odd + lane : 2 * lane + odd;
    };
    alignas(32) float products[2][32];
#pragma GCC unroll 4
    for (int row = 0; row < 8; row += 2) {
      const Floats upper = sums[row][0], lower = sums[row + 1][0];
      const Floats even = __builtin_shufflevector(upper, lower, 0, 1, 2, 3, 8, 9, 10, 11),
                   odd = __builtin_shufflevector(upper, lower, 4, 5, 6, 7, 12, 13, 14, 15);
      __builtin_memcpy(products[0] + 4 * row, &even, sizeof even);
      __builtin_memcpy(products[1] + 4 * row, &odd, sizeof odd);
    }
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
    alignas(64) float left[kLeft][8 * kSteps], right[kParts][8 * kSteps];
    for (int i = 0; i < kLeft; ++i)
#pragma GCC unroll 16
      for (int at = 0; at < 8 * kSteps; at += 8)
        tile::widenEight<A>(left[i] + at, static_cast<const A *>(registers[i]) + at);
    for (int part = 0; part < kParts; ++part)
      widenRight(right[part], registers[kLeft + part]);
    void *const *c = registers + kLeft + kParts, *const *d = c + kAddends;
    for (int band = 0; band < kBands; ++band) {
      Floats sums[8][1] = {};
      for (int part = 0; part < kParts; ++part)
        tile::addProducts<kSteps>(sums, left[part * kBands + band], kSteps, right[part], 8);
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
