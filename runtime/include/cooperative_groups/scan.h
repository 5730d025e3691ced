// Prefix sums and the like over a tile or a coalesced group.
#pragma once

#include "../cu2cpp/hide_macros.inc"

#include "../cooperative_groups.h"

#if defined(__CUDACC__) && defined(__cplusplus)
namespace cu2cpp {
namespace groups {

/// As on a GPU, the later operand goes on the left.
template <class Group, class T, class Op>
__device__ inline T scanLanes(const Group &group, T value, Op op) {
  for (unsigned distance = 1; distance < group.num_threads(); distance *= 2) {
    const T below = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = op(value, below);
  }
  return value;
}

/// What the warps before the caller's combine to in a tile of `Size` threads, given each warp's
/// total in its last lane. The first warp gets nothing of use.
template <unsigned Size, class T, class Op> __device__ inline T scanWarps(T total, Op op) {
  const auto warps = cooperative_groups::thread_block_tile<Size / 32>{~0U};
  const T through = scanLanes(warps, totalOfWarp(Size, warps.thread_rank(), total), op);
  return warps.shfl(through, rankInBlock() % Size / 32 - 1);
}

/// Replaces an atomic's value with `op(value, operand)`, and returns what it held.
template <class Atomic, class T, class Op>
__device__ CU2CPP_EFFECT("atomic") inline T combineInto(Atomic &target, T operand, Op op) {
  auto seen = target.load();
  while (!target.compare_exchange_weak(seen, op(seen, operand))) {
  }
  return seen;
}

/// The same for the group's total, which its last thread has. Every thread gets the result.
template <class Group, class Atomic, class T, class Op>
__device__ inline T claim(const Group &group, Atomic &target, T inclusive, Op op) {
  const unsigned last = group.num_threads() - 1;
  if (group.thread_rank() == last)
    inclusive = combineInto(target, inclusive, op);
  return group.shfl(inclusive, last);
}

} // namespace groups
} // namespace cu2cpp

namespace cooperative_groups {

template <class T, class Op = plus<T>>
__device__ inline T inclusive_scan(coalesced_group group, T value, Op op = Op()) {
  return cu2cpp::groups::scanLanes(group, value, op);
}

template <unsigned Size, class Parent, class T, class Op = plus<T>>
__device__ inline T inclusive_scan(thread_block_tile<Size, Parent> tile, T value, Op op = Op()) {
  if constexpr (Size <= 32) {
    return cu2cpp::groups::scanLanes(tile, value, op);
  } else {
    const unsigned warp = tile.thread_rank() / 32;
    const T inWarp = cu2cpp::groups::scanLanes(tiled_partition<32>(tile), value, op);
    const T before = cu2cpp::groups::scanWarps<Size>(inWarp, op);
    return warp == 0 ? inWarp : static_cast<T>(op(inWarp, before));
  }
}

/// The first thread gets a value-initialised T, whatever the operation.
template <class T, class Op = plus<T>>
__device__ inline T exclusive_scan(coalesced_group group, T value, Op op = Op()) {
  const T below = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() == 0 ? T() : below;
}

template <unsigned Size, class Parent, class T, class Op = plus<T>>
__device__ inline T exclusive_scan(thread_block_tile<Size, Parent> tile, T value, Op op = Op()) {
  if constexpr (Size <= 32) {
    const T below = tile.shfl_up(cu2cpp::groups::scanLanes(tile, value, op), 1);
    return tile.thread_rank() == 0 ? T() : below;
  } else {
    const thread_block_tile<32> lanes = tiled_partition<32>(tile);
    const T inWarp = cu2cpp::groups::scanLanes(lanes, value, op);
    const T below = lanes.shfl_up(inWarp, 1);
    const T before = cu2cpp::groups::scanWarps<Size>(inWarp, op);
    if (lanes.meta_group_rank() == 0)
      return lanes.thread_rank() == 0 ? T() : below;
    return lanes.thread_rank() == 0 ? before : static_cast<T>(op(below, before));
  }
}

// These start from the value of a cuda::atomic or cuda::atomic_ref, and leave the total there.

template <class Group, class Atomic, class T, class Op = plus<T>>
__device__ inline T inclusive_scan_update(const Group &group, Atomic &&target, T value,
                                          Op op = Op()) {
  const T through = inclusive_scan(group, value, op);
  const T start = cu2cpp::groups::claim(group, target, through, op);
  return op(start, through);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__device__ inline T exclusive_scan_update(const Group &group, Atomic &&target, T value,
                                          Op op = Op()) {
  const T before = exclusive_scan(group, value, op);
  const bool isFirst = group.thread_rank() == 0;
  const T start = cu2cpp::groups::claim(group, target, isFirst ? value : T(op(value, before)), op);
  return isFirst ? start : T(op(start, before));
}

} // namespace cooperative_groups
#endif

#include "../cu2cpp/restore_macros.inc"
