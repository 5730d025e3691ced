// A stable sort of a block's numbers, by some or all of their bits.
#pragma once

#include "../detail/block_sort.cuh"
#include "block_scan.cuh"

namespace cub {

template <class Key, int BlockX, int Items, class Value = NullType, int = 4, bool = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig = cudaSharedMemBankSizeFourByte, int BlockY = 1, int BlockZ = 1,
          int = 0>
struct BlockRadixSort {
  CU2CPP_CUB_BLOCK(BlockRadixSort)

#define CU2CPP_CUB_SORT(name, to, descending)                                                      \
  template <class V>                                                                               \
  __device__ void name(Key(&keys)[Items], V(&values)[Items], int beginBit = 0,                     \
                       int endBit = 8 * sizeof(Key)) const {                                       \
    CU2CPP_CUB_USES_STORAGE(kByAll)                                                                \
    detail::sortBlock<detail::Arrangement::to, kThreads>(                                          \
        rank(), keys, values, cu2cpp::parallel::RadixOrder{beginBit, endBit, descending});         \
  }                                                                                                \
  __device__ void name(Key(&keys)[Items], int beginBit = 0, int endBit = 8 * sizeof(Key)) const {  \
    cu2cpp::parallel::NoValue none;                                                                \
    CU2CPP_CUB_USES_STORAGE(kByAll)                                                                \
    detail::sortBlock<detail::Arrangement::to, kThreads>(                                          \
        rank(), keys, none, cu2cpp::parallel::RadixOrder{beginBit, endBit, descending});           \
  }
  CU2CPP_CUB_SORT(Sort, Blocked, false)
  CU2CPP_CUB_SORT(SortDescending, Blocked, true)
  CU2CPP_CUB_SORT(SortBlockedToStriped, Striped, false)
  CU2CPP_CUB_SORT(SortDescendingBlockedToStriped, Striped, true)
#undef CU2CPP_CUB_SORT
};

} // namespace cub
