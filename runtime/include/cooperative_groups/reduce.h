// Reductions over a tile or a coalesced group, whose result every thread gets.
#pragma once

#include "../cu2cpp/hide_macros.inc"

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
    const auto warps = thread_block_tile<Size / 32>{~0U};
    const T inWarp = reduce(tiled_partition<32>(tile), value, op);
    const T all = reduce(warps, cu2cpp::groups::totalOfWarp(Size, warps.thread_rank(), inWarp), op);
    return warps.shfl(all, tile.thread_rank() / 32);
  }
}

template <class T, class Op> __device__ inline T reduce(coalesced_group group, T value, Op op) {
  if (group.num_threads() == 32) // A GPU then adds in the order of a tile.
    return reduce(thread_block_tile<32>{~0U}, value, op);
  return group.shfl(inclusive_scan(group, value, op), group.num_threads() - 1);
}

/// Combines the group's total into a cuda::atomic or cuda::atomic_ref.
template <class Group, class Atomic, class T, class Op>
__device__ inline void reduce_update_async(const Group &group, Atomic &&target, T value, Op op) {
  const T total = reduce(group, value, op);
  if (group.thread_rank() == 0)
    cu2cpp::groups::combineInto(target, total, op);
}

template <class Group, class Target, class T, class Op>
__device__ inline void reduce_store_async(const Group &group, Target &&target, T value, Op op) {
  const T total = reduce(group, value, op);
  if (group.thread_rank() != 0)
    return;
  if constexpr (std::is_pointer<std::decay_t<Target>>::value)
    *target = total;
  else
    target.store(total);
}

} // namespace cooperative_groups
#endif

#include "../cu2cpp/restore_macros.inc"
