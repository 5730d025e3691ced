// Cooperative groups: the groups, their partitions, and what applies to any of them.
#pragma once

#include "cu2cpp/hide_macros.inc"

#if defined(__CUDACC__) && defined(__cplusplus)
#include "cu2cpp/groups/tiles.h"

namespace cooperative_groups {

template <class Group> __device__ inline void sync(const Group &group, CU2CPP_CALLER) {
  group.sync(site);
}
template <class Group> __device__ inline void synchronize(const Group &group, CU2CPP_CALLER) {
  group.sync(site);
}
template <class Group> __device__ inline auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group> __device__ inline auto group_size(const Group &group) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__device__ inline void invoke_one(const Group &group, Function &&function,
                                  Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ inline auto invoke_one_broadcast(const Group &group, Function &&function,
                                            Arguments &&...arguments) {
  std::decay_t<decltype(function(static_cast<Arguments &&>(arguments)...))> result{};
  if (group.thread_rank() == 0)
    result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

#ifdef CU2CPP_PARSING
struct __attribute__((unavailable("clusters are not supported by cu2cpp"))) cluster_group;
__device__ thread_block this_cluster()
    __attribute__((unavailable("clusters are not supported by cu2cpp")));
#endif

/// Where these were before CUDA 12.
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned BytesPerThread = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
} // namespace experimental

} // namespace cooperative_groups
#endif

#include "cu2cpp/restore_macros.inc"
