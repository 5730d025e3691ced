// The methods that BlockExchange and WarpExchange share. Each has a form that works in place.
#pragma once

#include "block.cuh"

#define CU2CPP_CUB_EXCHANGE(name, from, to)                                                        \
  template <class Out> __device__ void name(const T(&in)[Items], Out(&out)[Items]) const {         \
    CU2CPP_CUB_USES_STORAGE_IF(true, How::from == How::WarpStriped || How::to == How::WarpStriped  \
                                         ? cu2cpp::checking::StorageUse::kByEachWarp               \
                                         : cu2cpp::checking::StorageUse::kByAll)                   \
    detail::storeItems<How::from, kThreads>(rank(), tile(), in);                                   \
    collect<How::to>(out);                                                                         \
  }                                                                                                \
  __device__ void name(T(&items)[Items]) const { name(items, items); }

// An item with a negative place is left out.
#define CU2CPP_CUB_SCATTER(name, to)                                                               \
  template <class Out, class Place>                                                                \
  __device__ void name(const T(&in)[Items], Out(&out)[Items], const Place(&places)[Items]) const { \
    CU2CPP_CUB_USES_STORAGE(kByAll)                                                                \
    for (int item = 0; item < Items; ++item)                                                       \
      if (int(places[item]) >= 0)                                                                  \
        tile()[places[item]] = in[item];                                                           \
    collect<How::to>(out);                                                                         \
  }                                                                                                \
  template <class Place>                                                                           \
  __device__ void name(T(&items)[Items], const Place(&places)[Items]) const {                      \
    name(items, items, places);                                                                    \
  }

#define CU2CPP_CUB_EXCHANGES(Name)                                                                 \
  using How = detail::Arrangement;                                                                 \
  CU2CPP_CUB_EXCHANGE(BlockedToStriped, Blocked, Striped)                                          \
  CU2CPP_CUB_EXCHANGE(StripedToBlocked, Striped, Blocked)                                          \
  CU2CPP_CUB_SCATTER(ScatterToStriped, Striped)                                                    \
  __device__ static T *tile() { return Team::template slots<Name, T, Items>(); }                   \
  template <How To, class Out> __device__ static void collect(Out(&out)[Items]) {                  \
    Team::sync();                                                                                  \
    detail::loadItems<To, kThreads>(rank(), tile(), out);                                          \
    Team::sync();                                                                                  \
  }
