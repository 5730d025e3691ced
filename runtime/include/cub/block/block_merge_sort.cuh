// A stable sort of a block's items by any comparison.
#pragma once

#include "../detail/block_sort.cuh"

namespace cub {

template <class Key, int BlockX, int Items, class Value = NullType, int BlockY = 1, int BlockZ = 1>
struct BlockMergeSort {
  CU2CPP_CUB_BLOCK(BlockMergeSort)

// Items past `valid` stay where they are, so the key that stands for them is not needed.
#define CU2CPP_CUB_SORT(name)                                                                      \
  template <class Less>                                                                            \
  __device__ void name(Key(&keys)[Items], Value(&values)[Items], Less less,                        \
                       int valid = kThreads * Items, Key = Key()) const {                          \
    detail::sortBlock<detail::Arrangement::Blocked, kThreads>(rank(), keys, values, less, valid);  \
  }                                                                                                \
  template <class Less>                                                                            \
  __device__ void name(Key(&keys)[Items], Less less, int valid = kThreads * Items, Key = Key())    \
      const {                                                                                      \
    cu2cpp::parallel::NoValue none;                                                                \
    detail::sortBlock<detail::Arrangement::Blocked, kThreads>(rank(), keys, none, less, valid);    \
  }
  CU2CPP_CUB_SORT(Sort)
  CU2CPP_CUB_SORT(StableSort)
#undef CU2CPP_CUB_SORT
};

} // namespace cub
