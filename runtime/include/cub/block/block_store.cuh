// Writes the items of a block's threads to a tile of consecutive elements.
#pragma once

#include "../detail/block.cuh"
#include "block_exchange.cuh" // Programs count on what NVIDIA's header brings in.

namespace cub {

/// All but the striped one take consecutive elements from each thread, by the same means.
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class Tile, class T, int Items>
__device__ void StoreDirectBlocked(int rank, Tile tile, const T (&items)[Items],
                                   int valid = detail::kAnyBlock * Items) {
  detail::storeItems<detail::Arrangement::Blocked, detail::kAnyBlock>(rank, tile, items, valid);
}
template <int Threads, class Tile, class T, int Items>
__device__ void StoreDirectStriped(int rank, Tile tile, const T (&items)[Items],
                                   int valid = Threads * Items) {
  detail::storeItems<detail::Arrangement::Striped, Threads>(rank, tile, items, valid);
}
template <class Tile, class T, int Items>
__device__ void StoreDirectWarpStriped(int rank, Tile tile, const T (&items)[Items],
                                       int valid = detail::kAnyBlock * Items) {
  detail::storeItems<detail::Arrangement::WarpStriped, detail::kAnyBlock>(rank, tile, items, valid);
}

template <class T, int BlockX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT,
          int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockStore {
  CU2CPP_CUB_BLOCK(BlockStore)
  static constexpr detail::Arrangement kHow = Algorithm == BLOCK_STORE_STRIPED
                                                  ? detail::Arrangement::Striped
                                                  : detail::Arrangement::Blocked;

  template <class Tile>
  __device__ void Store(Tile tile, const T (&items)[Items], int valid = kThreads * Items) const {
    CU2CPP_CUB_USES_STORAGE_IF(Algorithm >= BLOCK_STORE_TRANSPOSE,
                               Algorithm == BLOCK_STORE_WARP_TRANSPOSE
                                   ? cu2cpp::checking::StorageUse::kByEachWarp
                                   : cu2cpp::checking::StorageUse::kByAll)
    if constexpr (Algorithm == BLOCK_STORE_TRANSPOSE)
      __syncthreads(); // As on a GPU, so that the tile may have been read in any arrangement.
    detail::storeItems<kHow, kThreads>(rank(), tile, items, valid);
  }
};

} // namespace cub
