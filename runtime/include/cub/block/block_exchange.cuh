// Rearranges a tile among the threads of a block.
#pragma once

#include "../detail/block.cuh"

namespace cub {

/// Each method has a form that works in place.
template <class T, int BlockX, int Items, bool = false, int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockExchange {
  CU2CPP_CUB_BLOCK(BlockExchange)
  using How = detail::Arrangement;

#define CU2CPP_CUB_EXCHANGE(name, from, to)                                                        \
  template <class Out> __device__ void name(const T(&in)[Items], Out(&out)[Items]) const {         \
    detail::storeItems<How::from, kThreads>(rank(), tile(), in);                                   \
    collect<How::to>(out);                                                                         \
  }                                                                                                \
  __device__ void name(T(&items)[Items]) const { name(items, items); }
  CU2CPP_CUB_EXCHANGE(BlockedToStriped, Blocked, Striped)
  CU2CPP_CUB_EXCHANGE(StripedToBlocked, Striped, Blocked)
  CU2CPP_CUB_EXCHANGE(BlockedToWarpStriped, Blocked, WarpStriped)
  CU2CPP_CUB_EXCHANGE(WarpStripedToBlocked, WarpStriped, Blocked)
#undef CU2CPP_CUB_EXCHANGE

// An item with a negative place is left out.
#define CU2CPP_CUB_SCATTER(name, to)                                                               \
  template <class Out, class Place>                                                                \
  __device__ void name(const T(&in)[Items], Out(&out)[Items], const Place(&places)[Items]) const { \
    for (int item = 0; item < Items; ++item)                                                       \
      if (int(places[item]) >= 0)                                                                  \
        tile()[places[item]] = in[item];                                                           \
    collect<How::to>(out);                                                                         \
  }                                                                                                \
  template <class Place>                                                                           \
  __device__ void name(T(&items)[Items], const Place(&places)[Items]) const {                      \
    name(items, items, places);                                                                    \
  }
  CU2CPP_CUB_SCATTER(ScatterToBlocked, Blocked)
  CU2CPP_CUB_SCATTER(ScatterToStriped, Striped)
  CU2CPP_CUB_SCATTER(ScatterToStripedGuarded, Striped)
#undef CU2CPP_CUB_SCATTER

  __device__ static T *tile() { return detail::slots<BlockExchange, T, kThreads * Items>(); }

  template <How To, class Out> __device__ static void collect(Out (&out)[Items]) {
    __syncthreads();
    detail::loadItems<To, kThreads>(rank(), tile(), out);
    __syncthreads();
  }
};

} // namespace cub
