// A stable sort of a block's items by any comparison.
#pragma once

#include "../detail/block_sort.cuh"

namespace cub {

template <class Key, int BlockX, int Items, class Value = NullType, int BlockY = 1, int BlockZ = 1>
struct BlockMergeSort {
  CU2CPP_CUB_BLOCK(BlockMergeSort)
  CU2CPP_CUB_MERGE_SORT(Sort)
  CU2CPP_CUB_MERGE_SORT(StableSort)
};

} // namespace cub
