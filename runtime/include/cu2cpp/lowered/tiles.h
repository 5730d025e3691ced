// wmma on dense tiles, each of which stands for the fragments of a whole warp. Part of mma.h. The
// results are those that the lanes get on fibers.
#pragma once

#include "products.h"

namespace cu2cpp {
inline namespace v1 {
namespace tile {

/// A matrix by rows. An operand with narrow elements is kept as floats, ready to be multiplied.
template <class Fragment> struct Dense {
  using Layout = typename Fragment::Layout;
  using Stored = typename Fragment::storage_element_type;
  static constexpr bool kIsOperand = Fragment::kIsLeft || Fragment::kIsRight,
                        kWidens = kIsOperand && sizeof(Stored) < 4, kByRows = Fragment::kByRows;
  static constexpr int kRows = Layout::kRows, kColumns = Layout::kColumns,
                       kCount = kRows * kColumns;
  using Element = std::conditional_t<kWidens, float, Stored>;
  using Tile = Element[kCount];

  static CU2CPP_INLINE Element elementFor(Stored value) {
    if constexpr (kWidens)
      return float(operand(value));
    else
      return value;
  }

  /// Where `x[element]` of the thread with this tx lies.
  static CU2CPP_INLINE int indexOf(int tx, int element) {
    const Place first = Layout::first(unsigned(tx) % 32), offset = Layout::offset(element);
    return int((first.row + offset.row) * kColumns + first.column + offset.column);
  }

  /// As the multiplier sees it. `spare` is room for that, if it is not the tile itself.
  static CU2CPP_INLINE const Element *factors(const Tile &tile, Tile &spare) {
    if (!std::is_same<Stored, float>::value)
      return tile;
    for (int i = 0; i < kCount; ++i)
      spare[i] = operand(tile[i]);
    return spare;
  }
};

/// From a matrix of `rows` x `columns`, both multiples of four.
template <int rows, int columns, class T>
CU2CPP_INLINE void transpose(T *to, size_t toStride, const T *from) {
  for (int row = 0; row < rows; row += 4)
    for (int column = 0; column < columns; column += 4)
      if constexpr (sizeof(T) == 4) {
        Vector<uint32_t, 4> quad[4];
        for (int i = 0; i < 4; ++i)
          __builtin_memcpy(quad + i, from + (row + i) * columns + column, sizeof *quad);
        zipRows(quad);
        for (int i = 0; i < 4; ++i)
          __builtin_memcpy(static_cast<void *>(to + (column + i) * toStride + row), quad + i,
                           sizeof *quad);
      } else {
        for (int i = 0; i < 16; ++i)
          to[(column + i / 4) * toStride + row + i % 4] =
              from[(row + i % 4) * columns + column + i / 4];
      }
}

template <class Matrix, int lines, int length>
CU2CPP_INLINE void readLines(typename Matrix::Element *__restrict to,
                             const typename Matrix::Stored *__restrict memory, size_t stride) {
  for (int line = 0; line < lines; ++line)
    convertAll<length>(to + line * length, memory + line * stride);
}

template <class Matrix>
CU2CPP_INLINE void fillDense(typename Matrix::Tile &tile, typename Matrix::Stored value) {
  for (auto &element : tile)
    element = Matrix::elementFor(value);
}

/// `layout` is a wmma::layout_t.
template <class Matrix>
CU2CPP_WARP_ROUTINE void loadDense(typename Matrix::Tile &tile,
                                   const typename Matrix::Stored *memory, unsigned stride,
                                   int layout = !Matrix::kByRows) {
  if (layout == 0)
    return readLines<Matrix, Matrix::kRows, Matrix::kColumns>(tile, memory, stride);
  alignas(64) typename Matrix::Tile byColumns;
  readLines<Matrix, Matrix::kColumns, Matrix::kRows>(byColumns, memory, stride);
  transpose<Matrix::kColumns, Matrix::kRows>(tile, Matrix::kColumns, byColumns);
}

template <class Matrix>
CU2CPP_WARP_ROUTINE void storeDense(typename Matrix::Stored *memory,
                                    const typename Matrix::Tile &tile, size_t stride, int layout) {
  if (layout != 0)
    return transpose<Matrix::kRows, Matrix::kColumns>(memory, stride, tile);
  for (int row = 0; row < Matrix::kRows; ++row)
    convertAll<Matrix::kColumns>(memory + row * stride, tile + row * Matrix::kColumns);
}

/// d = a b + c. `d` and `c` may be one tile.
template <class D, class A, class B, class C>
CU2CPP_WARP_ROUTINE void multiplyDense(typename D::Tile &d, const typename A::Tile &a,
                                       const typename B::Tile &b, const typename C::Tile &c,
                                       bool saturates) {
  using T = typename A::Element;
  constexpr int m = D::kRows, n = D::kColumns, k = A::kColumns;
  constexpr int kWidth = n * sizeof(T) < kVectorBytes ? n : kVectorBytes / sizeof(T);
  constexpr int kAcross = n > kWidth ? 2 : 1, kDown = 8 / kAcross;
  constexpr bool kAddsAtOnce =
      std::is_same<typename D::Element, T>::value && std::is_same<typename C::Element, T>::value;
  alignas(64) T spareLeft[m * k], spareRight[k * n], product[m * n];
  const T *left = A::factors(a, spareLeft), *right = B::factors(b, spareRight);
  for (int row = 0; row < m; row += kDown)
    for (int column = 0; column < n; column += kAcross * kWidth) {
      Vector<T, kWidth> sums[kDown][kAcross] = {};
      addProducts<k>(sums, left + row * k, k, right + column, n);
#pragma GCC unroll 8
      for (int i = 0; i < kDown * kAcross; ++i) {
        const int at = (row + i / kAcross) * n + column + i % kAcross * kWidth;
        Vector<T, kWidth> total = sums[i / kAcross][i % kAcross], addend;
        if constexpr (kAddsAtOnce) {
          __builtin_memcpy(&addend, c + at, sizeof addend);
          total = addend + total;
          __builtin_memcpy(d + at, &total, sizeof total);
        } else {
          __builtin_memcpy(product + at, &total, sizeof total);
        }
      }
    }
  if constexpr (!kAddsAtOnce) {
    typename D::Tile result;
    for (int i = 0; i < m * n; ++i)
      result[i] = finish<typename D::Element>(c[i], product[i], saturates);
    __builtin_memcpy(static_cast<void *>(d), result, sizeof result);
  }
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp
