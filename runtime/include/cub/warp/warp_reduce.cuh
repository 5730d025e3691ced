// Reductions among the lanes of a warp, in a GPU's order of operations.
#pragma once

#include "../thread/thread_operators.cuh"
#include "../util_ptx.cuh"

namespace cub {

/// Results are defined for the first lane of the warp, or of the segment.
template <class T, int Lanes = 32, int = 0> struct WarpReduce {
  using Warp = detail::LogicalWarp<Lanes>;
  struct TempStorage {};

  __device__ explicit WarpReduce(TempStorage &) {}

  template <class Op> __device__ T Reduce(T value, Op op, int validLanes = Lanes) const {
    const int lane = Warp::lane();
    for (int distance = 1; distance < Lanes; distance *= 2) {
      const bool reaches = lane + distance < validLanes && lane + distance < Lanes;
      const T other = Warp::from(value, reaches ? lane + distance : lane);
      if (reaches)
        value = op(value, other);
    }
    return value;
  }
  __device__ T Sum(T value, int validLanes = Lanes) const {
    return Reduce(value, cub::Sum(), validLanes);
  }
  __device__ T Max(T value, int validLanes = Lanes) const {
    return Reduce(value, cub::Max(), validLanes);
  }
  __device__ T Min(T value, int validLanes = Lanes) const {
    return Reduce(value, cub::Min(), validLanes);
  }

  template <class Flag, class Op>
  __device__ T HeadSegmentedReduce(T value, Flag isHead, Op op) const {
    const unsigned heads = __ballot_sync(Warp::mask(), bool(isHead));
    return Reduce(value, op, segmentEnd(heads >> 1));
  }
  template <class Flag, class Op>
  __device__ T TailSegmentedReduce(T value, Flag isTail, Op op) const {
    const unsigned tails = __ballot_sync(Warp::mask(), bool(isTail));
    return Reduce(value, op, segmentEnd(tails));
  }
  template <class Flag> __device__ T HeadSegmentedSum(T value, Flag isHead) const {
    return HeadSegmentedReduce(value, isHead, cub::Sum());
  }
  template <class Flag> __device__ T TailSegmentedSum(T value, Flag isTail) const {
    return TailSegmentedReduce(value, isTail, cub::Sum());
  }

  /// The lane after the caller's segment. `tails` has a bit for each lane of the whole warp.
  __device__ static int segmentEnd(unsigned tails) {
    return __builtin_ctz((tails & LaneMaskGe()) | 0x80000000U) + 1 - Warp::firstLane();
  }
};

} // namespace cub
