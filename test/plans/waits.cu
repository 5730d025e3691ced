// with: simplify,split-variables,affine,inline
// uninterpreted: one_thread,whole_block,one_warp,plain_stores_elsewhere,lanes_then_meeting,no_grid_sync
#include <cooperative_groups.h>

__global__ void one_thread(int *lock, int *out) {
  out[threadIdx.x] = 1;
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
  }
}

// What is waited for may be a thread of the block, since all go round together.
__global__ void whole_block(volatile int *flag) {
  while (*flag == 0)
    if (threadIdx.x == 40) atomicExch((int *)flag, 1);
}

__global__ void one_warp(int *flags) {
  if (threadIdx.x / 32 == 0) {
    while (__any_sync(~0u, ((volatile int *)flags)[threadIdx.x] == 0)) {}
    atomicExch(flags + 32 + threadIdx.x, 1);
  }
}

__global__ void plain_stores_elsewhere(int *flags, int *out) {
  while (atomicAdd(flags + threadIdx.x, 0) == 0) {}
  out[threadIdx.x] = 1;
}

__global__ void lanes_then_meeting(int *flags) {
  if (threadIdx.x < 32) {
    while (atomicAdd(flags + threadIdx.x, 0) == 0) {}
    __syncwarp();
    atomicExch(flags + 32 + threadIdx.x, 1);
  }
}

__global__ void no_wait(int *count, int *out) { out[1 + blockIdx.x * blockDim.x + threadIdx.x] = *count; }

__global__ void no_grid_sync(int *out, int n) {
  if (threadIdx.x >= n) return;
  cooperative_groups::this_grid().sync();
  out[threadIdx.x] = 1;
}

__global__ void declined_grid_sync_in_branch(int *out, int n) {
  if (threadIdx.x < n) cooperative_groups::this_grid().sync();
  out[threadIdx.x] = 1;
}

__global__ void declined_later_signal(int *flag) {
  if (threadIdx.x == 0) while (atomicAdd(flag, 0) == 0) {}
  if (threadIdx.x == 32) *flag = 1;
}

// The host, or another kernel, may answer it.
__global__ void declined_signal_elsewhere(int *__restrict__ flag, volatile int *__restrict__ request) {
  if (threadIdx.x == 0) while (atomicAdd(flag, 0) == 0) {}
  if (threadIdx.x == 32) *request = 1;
}

__global__ void declined_next_round(int *flag, int n) {
  for (int i = 0; i < n; ++i) {
    if (threadIdx.x == 32) atomicAdd(flag, 1);
    if (threadIdx.x == 0) while (atomicAdd(flag, 0) < i + 2) {}
  }
}

__global__ void declined_barrier_may_be_skipped(int *flag, int n) {
  if (threadIdx.x == 0) while (atomicAdd(flag, 0) == 0) {}
  if (n > 3) __syncthreads();
  if (threadIdx.x == 32) *flag = 1;
}

__global__ void declined_every_thread_locks(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  atomicExch(lock, 0);
}

__global__ void declined_each_row_locks(int *lock, int *out) {
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    ++out[threadIdx.y];
    atomicExch(lock, 0);
  }
}

__global__ void declined_turns(int *flag, int n) {
  for (int i = 0; i < n; ++i)
    if (threadIdx.x == i) {
      atomicAdd(flag, 1);
      while (atomicAdd(flag, 0) < n) {}
    }
}

__global__ void declined_lane_waits_for_lane(int *flags) {
  if (threadIdx.x < 32) {
    while (atomicAdd(flags + threadIdx.x + 1, 0) == 0) {}
    atomicExch(flags + threadIdx.x, 1);
    __syncwarp();
  }
}

__global__ void declined_two_warps(int *flags) {
  if (threadIdx.x < 64) {
    while (__any_sync(~0u, atomicAdd(flags + threadIdx.x + 32, 0) == 0)) {}
    atomicExch(flags + threadIdx.x, 1);
  }
}
