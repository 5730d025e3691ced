// nvcuda::wmma: matrix tiles that a warp loads, multiplies and stores together.
#pragma once

#include "cu2cpp/hide_macros.inc"

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDACC__) && defined(__cplusplus)
#include "cu2cpp/lowered/tiles.h"
#include "cu2cpp/packed_tile.h"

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

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

enum layout_t { mem_row_major, mem_col_major };

template <class Use, int m, int n, int k, class T, class Order = void> struct fragment {
  using element_type = T;
  using storage_element_type =
      std::conditional_t<std::is_same<T, precision::tf32>::value, float, T>;

  static constexpr bool kIsLeft = std::is_same<Use, matrix_a>::value,
                        kIsRight = std::is_same<Use, matrix_b>::value,
                        kByRows = std::is_same<Order, row_major>::value;
  static_assert(m % 8 == 0 && n % 8 == 0 && k % 4 == 0 && (k <= 16 || !(kIsLeft || kIsRight)),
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

/// An operand of 8 x k or k x 8 elements that are smaller than a byte. Each lane holds one word.
template <class Use, class Order, class T, class Word, int k> struct __packed_fragment {
  static_assert(std::is_same<Order, std::conditional_t<std::is_same<Use, matrix_a>::value,
                                                       row_major, col_major>>::value,
                "with elements smaller than a byte, matrix_a is row_major and matrix_b col_major");
  using element_type = T;
  using storage_element_type = Word;
  static constexpr int num_elements = k / 4, num_storage_elements = 1;
  Word x[1];
};

template <class Use, class Order>
struct fragment<Use, 8, 8, 32, experimental::precision::s4, Order>
    : __packed_fragment<Use, Order, experimental::precision::s4, int, 32> {};
template <class Use, class Order>
struct fragment<Use, 8, 8, 32, experimental::precision::u4, Order>
    : __packed_fragment<Use, Order, experimental::precision::u4, unsigned, 32> {};
template <class Use, class Order>
struct fragment<Use, 8, 8, 128, experimental::precision::b1, Order>
    : __packed_fragment<Use, Order, experimental::precision::b1, unsigned, 128> {};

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

/// `stride` is in words.
template <class Word>
__device__ CU2CPP_EFFECT("opaque") void loadWord(Word &word, const void *memory, unsigned stride) {
  const unsigned lane = threadRank() % 32;
  word = static_cast<const Word *>(memory)[lane / 4 * stride + lane % 4];
}

template <int k, class Element>
__device__ inline void multiplyWords(int *d, uint32_t a, uint32_t b, const int *c, bool saturates,
                                     Site site) {
  PackedProduct<8, k, Element, Element, false>::multiplyAdd(d, {{a}, {b}, 0}, c, 0, saturates,
                                                            site);
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp

namespace nvcuda {
namespace wmma {

CU2CPP_DEVICE_PURE float __float_to_tf32(float x) { return cu2cpp::narrow::toTf32(x); }

template <class Use, int m, int n, int k, class T, class Order,
          class = typename fragment<Use, m, n, k, T, Order>::Layout>
__device__ inline void
fill_fragment(fragment<Use, m, n, k, T, Order> &tile,
              typename fragment<Use, m, n, k, T, Order>::storage_element_type value) {
  for (int i = 0; i < tile.num_elements; ++i)
    tile.x[i] = value;
}

template <class Use, class Order, class T, class Word, int k>
__device__ inline void fill_fragment(__packed_fragment<Use, Order, T, Word, k> &tile, int value) {
  constexpr unsigned kOnes = (1u << 128 / k) - 1;
  tile.x[0] = Word((value & kOnes) * (~0u / kOnes));
}

// On a GPU the lanes load or store at one moment, so no lane may be ahead or behind.

template <class Use, int m, int n, int k, class T, class Order,
          cu2cpp::detail::If<(!std::is_void<Order>::value && k <= 16)> = 0>
__device__ inline void
load_matrix_sync(fragment<Use, m, n, k, T, Order> &tile,
                 const typename fragment<Use, m, n, k, T, Order>::storage_element_type *memory,
                 unsigned stride, CU2CPP_CALLER) {
  __syncwarp(0xffffffff, site);
  cu2cpp::tile::load<std::is_same<Order, row_major>::value>(tile, memory, stride);
  __syncwarp(0xffffffff, site);
}

template <class Use, class Order, class T, class Word, int k>
__device__ inline void load_matrix_sync(__packed_fragment<Use, Order, T, Word, k> &tile,
                                        const void *memory, unsigned stride, CU2CPP_CALLER) {
  __syncwarp(0xffffffff, site);
  cu2cpp::tile::loadWord(tile.x[0], memory, stride / (k / 4));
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
#ifdef CU2CPP_CHECKED // CUDA promises no order after the store, and a vote gives none.
  __any_sync(0xffffffff, 0, site);
#else
  __syncwarp(0xffffffff, site);
#endif
}

/// `saturates` is for integers.
template <int m, int n, int k, class D, class T, class OrderA, class OrderB, class C>
__device__ inline void
mma_sync(fragment<accumulator, m, n, k, D> &d, const fragment<matrix_a, m, n, k, T, OrderA> &a,
         const fragment<matrix_b, m, n, k, T, OrderB> &b,
         const fragment<accumulator, m, n, k, C> &c, bool saturates = false, CU2CPP_CALLER) {
  cu2cpp::tile::multiplyAdd<m, n, k>(d.x, a.x, b.x, c.x, saturates, site);
}

template <class T>
__device__ inline void mma_sync(fragment<accumulator, 8, 8, 32, int> &d,
                                const fragment<matrix_a, 8, 8, 32, T, row_major> &a,
                                const fragment<matrix_b, 8, 8, 32, T, col_major> &b,
                                const fragment<accumulator, 8, 8, 32, int> &c,
                                bool saturates = false, CU2CPP_CALLER) {
  using Element = cu2cpp::tile::Field<4, std::is_same<T, experimental::precision::s4>::value>;
  cu2cpp::tile::multiplyWords<32, Element>(d.x, a.x[0], b.x[0], c.x, saturates, site);
}

template <class T>
__device__ inline void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, T, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, T, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC, CU2CPP_CALLER) {
  using cu2cpp::tile::Bit;
  if (operation == experimental::bmmaBitOpXOR)
    cu2cpp::tile::multiplyWords<128, Bit<true>>(d.x, a.x[0], b.x[0], c.x, false, site);
  else
    cu2cpp::tile::multiplyWords<128, Bit<false>>(d.x, a.x[0], b.x[0], c.x, false, site);
}

} // namespace wmma
} // namespace nvcuda
#endif

#include "cu2cpp/restore_macros.inc"
