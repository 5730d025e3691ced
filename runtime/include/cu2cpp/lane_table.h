// Lets each lane of a warp see what all the others hold, at the price of two waits. Shuffles would
// take one wait for each register and each lane that it is read from.
#pragma once

#include "tile.h"

namespace cu2cpp {
inline namespace v1 {
namespace tile {

/// One warp's part of a __shared__ variable.
template <class T> struct LaneTable {
  T ofLane[32];

  static __device__ CU2CPP_INLINE LaneTable &ofWarp() {
    static SharedVariable tables = {
        "matrix registers", {__FILE__, __LINE__}, 32 * sizeof(LaneTable), 64, 0};
    return static_cast<LaneTable *>(sharedAddress(&tables))[threadRank() / 32];
  }

  static __device__ CU2CPP_EFFECT("opaque") void put(const T &value) {
    ofWarp().ofLane[threadRank() % 32] = value;
  }

  template <class Step> static __device__ CU2CPP_EFFECT("opaque") void visit(const Step &step) {
    step(ofWarp().ofLane, threadRank() % 32);
  }
};

/// Calls `step(values, lane)`, where `values[i]` is what lane i gave. The whole warp must call it,
/// and no lane returns before every step has ended.
template <class T, class Step>
__device__ inline void withAllLanes(const T &value, const Step &step, Site site) {
  LaneTable<T>::put(value);
  __syncwarp(0xffffffff, site);
  LaneTable<T>::visit(step);
  __syncwarp(0xffffffff, site);
}

} // namespace tile
} // namespace v1
} // namespace cu2cpp
