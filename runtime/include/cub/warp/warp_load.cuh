// Reads a tile of consecutive elements into the lanes of a warp.
#pragma once

#include "../block/block_load.cuh"
#include "../detail/warp.cuh"

namespace cub {

/// All but the striped one give each lane consecutive elements, by the same means.
enum WarpLoadAlgorithm {
  WARP_LOAD_DIRECT,
  WARP_LOAD_STRIPED,
  WARP_LOAD_VECTORIZE,
  WARP_LOAD_TRANSPOSE
};

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Lanes = 32,
          int = 0>
struct WarpLoad {
  CU2CPP_CUB_WARP(WarpLoad)

  /// After the items may come the number of valid elements, and then a value for the other items.
  template <class Tile, class... Limit>
  __device__ void Load(Tile tile, T (&items)[Items], Limit... limit) const {
    using How = detail::Arrangement;
    detail::loadItems<Algorithm == WARP_LOAD_STRIPED ? How::Striped : How::Blocked, Lanes>(
        rank(), tile, items, limit...);
    if constexpr (Algorithm == WARP_LOAD_TRANSPOSE)
      Team::sync(); // As on a GPU, so that the tile may be overwritten in any arrangement.
  }
};

} // namespace cub
