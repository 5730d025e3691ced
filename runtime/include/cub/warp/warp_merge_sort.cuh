// A stable sort of a warp's items by any comparison.
#pragma once

#include "../detail/block_sort.cuh"
#include "../detail/warp.cuh"

namespace cub {

template <class Key, int Items, int Lanes = 32, class Value = NullType, int = 0>
struct WarpMergeSort {
  CU2CPP_CUB_WARP(WarpMergeSort)
  CU2CPP_CUB_MERGE_SORT(Sort)
  CU2CPP_CUB_MERGE_SORT(StableSort)
};

} // namespace cub
