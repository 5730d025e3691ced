// lowered: all
// Blocks wait for earlier and for later blocks, and keep their shared memory and locals meanwhile.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

constexpr int kBlocks = 70, kThreads = 96;
constexpr unsigned kAll = ~0u;
__managed__ unsigned words[kBlocks + 2], out[kBlocks * kThreads];

// A word is 0, or twice a block's own sum, or twice its whole prefix plus one. Both are positive.
__global__ void warpLooksBack(unsigned *ticket, unsigned *status, unsigned *result) {
  __shared__ int tile;
  __shared__ unsigned before;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x == 0) tile = atomicAdd(ticket, 1);
  __syncthreads();
  if (warp == 0) {
    if (lane == 31) atomicExch(&status[tile], 2 * (tile + 1));
    unsigned prefix = 0, whole = 0;
    for (int other = tile - 1 - lane; !whole; other -= 32) {
      unsigned word;
      do word = other >= 0 ? ((volatile unsigned *)status)[other] : 1;
      while (__any_sync(kAll, word == 0));
      whole = __ballot_sync(kAll, word & 1);
      prefix += __reduce_add_sync(kAll, !whole || lane < __ffs(whole) ? word / 2 : 0);
    }
    if (lane == 0) {
      atomicExch(&status[tile], 2 * (prefix + tile + 1) + 1);
      before = prefix;
    }
  }
  __syncthreads();
  result[tile * kThreads + threadIdx.x] = before;
}

// All threads wait for the next block, and the last block for a thread of its own.
__global__ void allLookAhead(volatile unsigned *status, unsigned *result) {
  const unsigned block = blockIdx.x;
  if (block == kBlocks - 1 && threadIdx.x == kThreads - 1) status[kBlocks] = 1;
  while (status[block + 1] == 0) __nanosleep(50);
  result[block * kThreads + threadIdx.x] = status[block + 1];
  __syncthreads();
  if (threadIdx.x == 40) status[block] = status[block + 1] + 1;
}

__global__ void leaderLocks(unsigned *lock, volatile unsigned *count, unsigned *result) {
  const cg::thread_block block = cg::this_thread_block();
  __shared__ unsigned turn;
  if (block.thread_rank() == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    turn = *count;
  }
  block.sync();
  result[turn * kThreads + block.thread_rank()] = turn;
  __threadfence();
  block.sync();
  if (threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0) {
    *count = turn + 1;
    __threadfence();
    atomicExch(lock, 0);
  }
}

__device__ void meet(unsigned *arrived, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < goal) {}
    __threadfence();
  }
  __syncthreads();
}

// Each round passes the values on by one block.
template <bool kByHand> __global__ void rotate(unsigned *arrived, volatile unsigned *values) {
  __shared__ unsigned kept[kThreads];
  const unsigned own = blockIdx.x * kThreads + threadIdx.x;
  kept[threadIdx.x] = own;
  unsigned value = own;
  for (unsigned round = 0; round < 6; ++round) {
    if (round % 2 == 0)
      values[own] = value;
    else
      value = values[(own + kThreads) % (kBlocks * kThreads)];
    if constexpr (kByHand)
      meet(arrived, (round + 1) * kBlocks);
    else
      cg::this_grid().sync();
  }
  values[own] = value + kept[threadIdx.x ^ 1];
}

template <class Expected> bool holds(const char *name, Expected expected) {
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (unsigned i = 0; i < kBlocks * kThreads; ++i) right = right && out[i] == expected(i / kThreads, i);
  if (!right) printf("%s is wrong\n", name);
  cudaMemset(words, 0, sizeof words);
  return right;
}

int main() {
  unsigned *first = words, *values = out;
  warpLooksBack<<<kBlocks, kThreads>>>(words, words + 1, out);
  bool right = holds("warpLooksBack", [](unsigned block, unsigned) { return block * (block + 1) / 2; });
  allLookAhead<<<kBlocks, kThreads>>>(words, out);
  right &= holds("allLookAhead", [](unsigned block, unsigned) { return kBlocks - block; });
  leaderLocks<<<kBlocks, dim3(32, 3)>>>(words, words + 1, out);
  right &= holds("leaderLocks", [](unsigned block, unsigned) { return block; });
  const auto rotated = [](unsigned, unsigned i) { return (i + 3 * kThreads) % (kBlocks * kThreads) + (i ^ 1); };
  rotate<true><<<kBlocks, kThreads>>>(words, out);
  right &= holds("rotate by hand", rotated);
  void *arguments[] = {&first, &values};
  cudaLaunchCooperativeKernel((void *)rotate<false>, kBlocks, kThreads, arguments);
  right &= holds("rotate", rotated);
  return !right;
}
