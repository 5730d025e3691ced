// Rearranges a tile among the threads of a block.
#pragma once

#include "../detail/exchange.cuh"

namespace cub {

template <class T, int BlockX, int Items, bool = false, int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockExchange {
  CU2CPP_CUB_BLOCK(BlockExchange)
  CU2CPP_CUB_EXCHANGES(BlockExchange)
  CU2CPP_CUB_EXCHANGE(BlockedToWarpStriped, Blocked, WarpStriped)
  CU2CPP_CUB_EXCHANGE(WarpStripedToBlocked, WarpStriped, Blocked)
  CU2CPP_CUB_SCATTER(ScatterToBlocked, Blocked)
  CU2CPP_CUB_SCATTER(ScatterToStripedGuarded, Striped)
};

} // namespace cub
