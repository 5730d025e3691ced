// Reads a tile of consecutive elements into the threads of a block.
#pragma once

#include "../detail/block.cuh"
#include "block_exchange.cuh" // Programs count on what NVIDIA's header brings in.

namespace cub {

/// All but the striped one give each thread consecutive elements, by the same means.
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

namespace detail {

template <Arrangement How, int Threads, class Tile, class T, int Items, class Default>
__device__ CU2CPP_INLINE void loadItems(int rank, Tile tile, T (&items)[Items], int valid,
                                        Default otherwise) {
  for (T &item : items)
    item = otherwise;
  loadItems<How, Threads>(rank, tile, items, valid);
}

} // namespace detail

// After the items may come the number of valid elements, and then a value for the other items.

template <class Tile, class T, int Items, class... Limit>
__device__ void LoadDirectBlocked(int rank, Tile tile, T (&items)[Items], Limit... limit) {
  detail::loadItems<detail::Arrangement::Blocked, detail::kAnyBlock>(rank, tile, items, limit...);
}
template <int Threads, class Tile, class T, int Items, class... Limit>
__device__ void LoadDirectStriped(int rank, Tile tile, T (&items)[Items], Limit... limit) {
  detail::loadItems<detail::Arrangement::Striped, Threads>(rank, tile, items, limit...);
}
template <class Tile, class T, int Items, class... Limit>
__device__ void LoadDirectWarpStriped(int rank, Tile tile, T (&items)[Items], Limit... limit) {
  detail::loadItems<detail::Arrangement::WarpStriped, detail::kAnyBlock>(rank, tile, items,
                                                                         limit...);
}

template <class T, int BlockX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT,
          int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockLoad {
  CU2CPP_CUB_BLOCK(BlockLoad)
  static constexpr detail::Arrangement kHow =
      Algorithm == BLOCK_LOAD_STRIPED ? detail::Arrangement::Striped : detail::Arrangement::Blocked;

  template <class Tile>
  __device__ void Load(Tile tile, T (&items)[Items], int valid = kThreads * Items) const {
    CU2CPP_CUB_USES_STORAGE_IF(Algorithm >= BLOCK_LOAD_TRANSPOSE,
                               Algorithm == BLOCK_LOAD_WARP_TRANSPOSE
                                   ? cu2cpp::checking::StorageUse::kByEachWarp
                                   : cu2cpp::checking::StorageUse::kByAll)
    detail::loadItems<kHow, kThreads>(rank(), tile, items, valid);
    if constexpr (Algorithm == BLOCK_LOAD_TRANSPOSE)
      __syncthreads(); // As on a GPU, so that the tile may be overwritten in any arrangement.
  }
  template <class Tile, class Default>
  __device__ void Load(Tile tile, T (&items)[Items], int valid, Default otherwise) const {
    for (int item = 0; item < Items; ++item)
      items[item] = otherwise;
    Load(tile, items, valid);
  }
};

} // namespace cub
