// The groups that hold a whole block or grid, and the group of any kind that all others convert to.
// Groups keep as little as they can and work ranks out from threadIdx, so that a kernel that uses
// them can still run as loops.
#pragma once

#include "../../cuda_runtime.h"

namespace cu2cpp {
namespace groups {

__device__ inline unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned lane() { return rankInBlock() % 32; }

/// How many of `lanes` are below the caller's.
__device__ inline unsigned rankAmong(unsigned lanes) {
  return __builtin_popcount(lanes & ((1U << lane()) - 1));
}

/// The aligned run of `size` lanes that holds the lane `member`.
__device__ inline unsigned tileLanes(unsigned size, unsigned member) {
  return size >= 32 ? 0xffffffffU : ((1U << size) - 1) << (member & ~(size - 1));
}

/// The lanes that the caller's warp has. The last warp of a block may have fewer than 32.
__device__ inline unsigned lanesOfWarp() {
  const unsigned rest = blockSize() - (rankInBlock() - lane());
  return rest >= 32 ? 0xffffffffU : (1U << rest) - 1;
}

/// Waits for the caller's aligned run of `size` threads, which is 64 or more.
__device__ inline void syncWarps(unsigned size, Site site) {
  namedBarrier(16 + (1024 + rankInBlock()) / size, size, site);
}

} // namespace groups
} // namespace cu2cpp

namespace cooperative_groups {

struct grid_group {
  struct arrival_token {};

  __device__ static bool is_valid() { return cu2cpp::launchIsCooperative(); }
  __device__ static void sync(CU2CPP_CALLER) { cu2cpp::gridBarrier(site); }
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token &&, CU2CPP_CALLER) { sync(site); }

  __device__ static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long num_threads() {
    return num_blocks() * cu2cpp::groups::blockSize();
  }
  __device__ static unsigned long long size() { return num_threads(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * cu2cpp::groups::blockSize() + cu2cpp::groups::rankInBlock();
  }

  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

struct thread_block {
  struct arrival_token {};

  __device__ static void sync(CU2CPP_CALLER) { __syncthreads(site); }
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token &&, CU2CPP_CALLER) { __syncthreads(site); }

  __device__ static unsigned num_threads() { return cu2cpp::groups::blockSize(); }
  __device__ static unsigned size() { return cu2cpp::groups::blockSize(); }
  __device__ static unsigned thread_rank() { return cu2cpp::groups::rankInBlock(); }

  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 group_dim() { return dim_threads(); }
};

struct thread_group {
  enum class Kind { Lanes, Warps, Block, Grid };
  Kind kind;
  unsigned members; ///< A set of lanes, or the number of threads in a tile of several warps.

  __device__ thread_group(Kind ofKind, unsigned withMembers) : kind(ofKind), members(withMembers) {}
  __device__ thread_group(thread_block) : kind(Kind::Block), members(0) {}
  __device__ thread_group(grid_group) : kind(Kind::Grid), members(0) {}

  __device__ void sync(CU2CPP_CALLER) const {
    if (kind == Kind::Lanes)
      __syncwarp(members, site);
    else if (kind == Kind::Warps)
      cu2cpp::groups::syncWarps(members, site);
    else if (kind == Kind::Block)
      __syncthreads(site);
    else
      grid_group::sync(site);
  }

  __device__ unsigned long long num_threads() const {
    return kind == Kind::Lanes   ? __builtin_popcount(members)
           : kind == Kind::Warps ? members
           : kind == Kind::Block ? thread_block::num_threads()
                                 : grid_group::num_threads();
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    return kind == Kind::Lanes   ? cu2cpp::groups::rankAmong(members)
           : kind == Kind::Warps ? thread_block::thread_rank() % members
           : kind == Kind::Block ? thread_block::thread_rank()
                                 : grid_group::thread_rank();
  }
};

/// Older GPUs need this for tiles of several warps. We keep their scratch space ourselves.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

__device__ inline grid_group this_grid() { return grid_group(); }
__device__ inline thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
__device__ inline thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}

} // namespace cooperative_groups
