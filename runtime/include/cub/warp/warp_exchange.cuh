// Rearranges a tile among the lanes of a warp.
#pragma once

#include "../detail/exchange.cuh"
#include "../detail/warp.cuh"

namespace cub {

enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };

/// CUB 2 has an architecture where CUB 3 has the algorithm, so that argument may be any number.
template <class T, int Items, int Lanes = 32, int = WARP_EXCHANGE_SMEM,
          WarpExchangeAlgorithm = WARP_EXCHANGE_SMEM>
struct WarpExchange {
  CU2CPP_CUB_WARP(WarpExchange)
  CU2CPP_CUB_EXCHANGES(WarpExchange)
};

} // namespace cub
