// Writes the items of a warp's lanes to a tile of consecutive elements.
#pragma once

#include "../detail/warp.cuh"

namespace cub {

/// All but the striped one take consecutive elements from each lane, by the same means.
enum WarpStoreAlgorithm {
  WARP_STORE_DIRECT,
  WARP_STORE_STRIPED,
  WARP_STORE_VECTORIZE,
  WARP_STORE_TRANSPOSE
};

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Lanes = 32,
          int = 0>
struct WarpStore {
  CU2CPP_CUB_WARP(WarpStore)

  template <class Tile>
  __device__ void Store(Tile tile, const T (&items)[Items], int valid = Lanes * Items) const {
    using How = detail::Arrangement;
    if constexpr (Algorithm == WARP_STORE_TRANSPOSE)
      Team::sync(); // As on a GPU, so that the tile may have been read in any arrangement.
    detail::storeItems<Algorithm == WARP_STORE_STRIPED ? How::Striped : How::Blocked, Lanes>(
        rank(), tile, items, valid);
  }
};

} // namespace cub
