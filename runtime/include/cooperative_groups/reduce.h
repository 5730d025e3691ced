// Reductions over a tile or a coalesced group, whose result every thread gets.
#pragma once

#include "scan.h"

#if defined(__CUDACC__) && defined(__cplusplus)
namespace cooperative_groups {

template <unsigned Size, class Parent, class T, class Op>
__device__ inline T reduce(thread_block_tile<Size, Parent> tile, T value, Op op) {
  if constexpr (Size <= 32) {
    for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
      const T other = tile.shfl_xor(value, distance);
      value = op(value, other);
    }
    return value;
  } else {
    return cu2cpp::groups::foldWarps(Size, Size / 32, reduce(tiled_partition<32>(tile), value, op),
                                     op);
  }
}

template <class T, class Op> __device__ inline T reduce(coalesced_group group, T value, Op op) {
  return group.shfl(inclusive_scan(group, value, op), group.num_threads() - 1);
}

} // namespace cooperative_groups
#endif
