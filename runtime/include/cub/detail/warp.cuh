// What the warp collectives that move whole tiles share.
#pragma once

#include "block.cuh"

namespace cub {
namespace detail {

/// The lanes of a logical warp as a team. See BlockTeam.
template <int Lanes> struct WarpTeam {
  using Warp = LogicalWarp<Lanes>;

  __device__ static void sync() { __syncwarp(Warp::mask()); }
  template <class Owner, class T, int Each> __device__ static T *slots() {
    return detail::slots<Owner, T, kAnyBlock * Each>() + (WarpId() * 32 + Warp::firstLane()) * Each;
  }
};

/// Gives a collective its TempStorage, its constructor and its lane's rank.
#define CU2CPP_CUB_WARP(Name)                                                                      \
  static constexpr int kThreads = Lanes;                                                           \
  using Team = detail::WarpTeam<Lanes>;                                                            \
  struct TempStorage {};                                                                           \
  CU2CPP_HINT(static constexpr const void *storage = nullptr;)                                     \
  Name() = default;                                                                                \
  __device__ explicit Name(TempStorage &) {}                                                       \
  __device__ static int rank() { return detail::LogicalWarp<Lanes>::lane(); }

} // namespace detail
} // namespace cub
