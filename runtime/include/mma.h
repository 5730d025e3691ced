// nvcuda::wmma: matrix tiles that a warp loads, multiplies and stores together.
#pragma once

#include "cu2cpp/hide_macros.inc"

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDACC__) && defined(__cplusplus)
#include "cu2cpp/tile.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
} // namespace precision

enum layout_t { mem_row_major, mem_col_major };

template <class Use, int m, int n, int k, class T, class Order = void> struct fragment {
  using element_type = T;
  using storage_element_type =
      std::conditional_t<std::is_same<T, precision::tf32>::value, float, T>;

  static constexpr bool kIsLeft = std::is_same<Use, matrix_a>::value,
                        kIsRight = std::is_same<Use, matrix_b>::value;
  static_assert(m % 8 == 0 && n % 8 == 0 && k % 4 == 0 && k <= 16,
                "wmma fragments of this shape are not supported by cu2cpp");
  static_assert(
      std::is_void<Order>::value != (kIsLeft || kIsRight),
      "matrix_a and matrix_b need row_major or col_major, and an accumulator takes neither");
  using Layout = cu2cpp::tile::Layout<kIsLeft    ? cu2cpp::tile::Role::Left
                                      : kIsRight ? cu2cpp::tile::Role::Right
                                                 : cu2cpp::tile::Role::Sum,
                                      kIsRight ? k : m, kIsLeft ? k : n, storage_element_type>;

  /// An operand of halves has 16 elements whatever its shape; the extra ones repeat the first.
  static constexpr int num_elements =
      (kIsLeft || kIsRight) && std::is_same<T, __half>::value ? 16 : Layout::kCount;
  static constexpr int num_storage_elements = num_elements;
  storage_element_type x[num_elements];
};

} // namespace wmma
} // namespace nvcuda

namespace cu2cpp {
inline namespace v1 {
namespace tile {

template <bool byRows, class Fragment, class T>
__device__ CU2CPP_EFFECT("opaque") void load(Fragment &tile, const T *memory, unsigned stride) {
  using Layout = typename Fragment::Layout;
  Layout::forEach(threadRank() % 32, byRows ? stride : 1, byRows ? 1 : stride,
                  [&](int i, size_t at) { tile.x[i] = memory[at]; });
  for (int i = Layout::kCount; i < Fragment::num_elements; i += Layout::kCount)
    __builtin_memcpy(tile.x + i, tile.x, Layout::kCount * sizeof(T));
}

template <bool byRows, class Fragment, class T>
__device__ CU2CPP_EFFECT("opaque") void store(T *memory, const Fragment &tile, unsigned stride) {
  Fragment::Layout::forEach(threadRank() % 32, byRows ? stride : 1, byRows ? 1 : stride,
                            [&](int i, size_t at) { memory[at] = tile.x[i]; });
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp

namespace nvcuda {
namespace wmma {

CU2CPP_DEVICE_PURE float __float_to_tf32(float x) { return cu2cpp::narrow::toTf32(x); }

template <class Use, int m, int n, int k, class T, class Order>
__device__ inline void
fill_fragment(fragment<Use, m, n, k, T, Order> &tile,
              typename fragment<Use, m, n, k, T, Order>::storage_element_type value) {
  for (int i = 0; i < tile.num_elements; ++i)
    tile.x[i] = value;
}

// On a GPU the lanes load or store at one moment, so no lane may be ahead or behind.

template <class Use, int m, int n, int k, class T, class Order,
          cu2cpp::detail::If<!std::is_void<Order>::value> = 0>
__device__ inline void
load_matrix_sync(fragment<Use, m, n, k, T, Order> &tile,
                 const typename fragment<Use, m, n, k, T, Order>::storage_element_type *memory,
                 unsigned stride, CU2CPP_CALLER) {
  __syncwarp(0xffffffff, site);
  cu2cpp::tile::load<std::is_same<Order, row_major>::value>(tile, memory, stride);
  __syncwarp(0xffffffff, site);
}

template <int m, int n, int k, class T>
__device__ inline void load_matrix_sync(fragment<accumulator, m, n, k, T> &tile, const T *memory,
                                        unsigned stride, layout_t layout, CU2CPP_CALLER) {
  __syncwarp(0xffffffff, site);
  if (layout == mem_row_major)
    cu2cpp::tile::load<true>(tile, memory, stride);
  else
    cu2cpp::tile::load<false>(tile, memory, stride);
  __syncwarp(0xffffffff, site);
}

template <int m, int n, int k, class T>
__device__ inline void store_matrix_sync(T *memory, const fragment<accumulator, m, n, k, T> &tile,
                                         unsigned stride, layout_t layout, CU2CPP_CALLER) {
  __syncwarp(0xffffffff, site);
  if (layout == mem_row_major)
    cu2cpp::tile::store<true>(memory, tile, stride);
  else
    cu2cpp::tile::store<false>(memory, tile, stride);
  __syncwarp(0xffffffff, site);
}

/// `saturates` is for integers.
template <int m, int n, int k, class D, class T, class OrderA, class OrderB, class C>
__device__ inline void
mma_sync(fragment<accumulator, m, n, k, D> &d, const fragment<matrix_a, m, n, k, T, OrderA> &a,
         const fragment<matrix_b, m, n, k, T, OrderB> &b,
         const fragment<accumulator, m, n, k, C> &c, bool saturates = false, CU2CPP_CALLER) {
  cu2cpp::tile::multiplyAdd<m, n, k>(d.x, a.x, b.x, c.x, saturates, site);
}

} // namespace wmma
} // namespace nvcuda
#endif

#include "cu2cpp/restore_macros.inc"
