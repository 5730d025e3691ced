// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#define CU2CPP_FORMAT 2
#include <cu2cpp/prelude.h>
#if CU2CPP_LOWERED(2787093169)
#include <cu2cpp/lowered.h>
#endif
#line 1 "warp/spin_lock_in_block.cu"
// Threads of one block, even of one warp, may wait for each other without a barrier:
// a spinning thread must not keep the others from running. All waits are bounded.
#include <cstdio>

constexpr int PATIENCE = 2000000;
__device__ int lock, turn, gaveUp; static const cu2cpp::Symbol cu2cpp_symbol_gaveUp(gaveUp, "gaveUp", cu2cpp::Space::Device); static const cu2cpp::Symbol cu2cpp_symbol_turn(turn, "turn", cu2cpp::Space::Device); static const cu2cpp::Symbol cu2cpp_symbol_lock(lock, "lock", cu2cpp::Space::Device);
__device__ volatile unsigned sum, history; static const cu2cpp::Symbol cu2cpp_symbol_history(history, "history", cu2cpp::Space::Device); static const cu2cpp::Symbol cu2cpp_symbol_sum(sum, "sum", cu2cpp::Space::Device);

__device__ bool waitToSwap(int *word, int from, int to) {
  for (int tries = 0; tries < PATIENCE; tries++, cu2cpp::spin())
    if (atomicCAS(word, from, to) == from) {
      __threadfence();
      return true;
    }
  atomicAdd(&gaveUp, 1);
  return false;
}

__device__ void publish(int *word, int value) {
  __threadfence();
  atomicExch(word, value);
}

__global__ void mutualExclusion() {
  struct cu2cpp_thread {
#line 24
    CU2CPP_KERNEL("mutualExclusion", 24, 0u, 0u, true, false)
    CU2CPP_INLINE void operator()() const
#line 24
{
  if (!waitToSwap(&lock, 0, 1)) return;
  cu2cpp::inStep(sum, 166) = cu2cpp::inStep(sum, 168) + threadIdx.x;
  publish(&lock, 0);
}
  };
#line 24
  cu2cpp::launch<void(), mutualExclusion, cu2cpp_thread>();
}
#line 30
// The last thread goes first, so running threads to completion in index order cannot work.
__global__ void takeTurns() {
  struct cu2cpp_thread {
#line 31
    CU2CPP_KERNEL("takeTurns", 31, 0u, 0u, true, false)
    CU2CPP_INLINE void operator()() const
#line 31
{
  int mine = blockDim.x - 1 - threadIdx.x;
  if (!waitToSwap(&turn, mine, -1)) return;
  cu2cpp::inStep(history, 223) = cu2cpp::inStep(history, 225) * 31 + threadIdx.x;
  publish(&turn, mine + 1);
}
  };
#line 31
  cu2cpp::launch<void(), takeTurns, cu2cpp_thread>();
}
#line 38
__global__ void report() {
  struct cu2cpp_thread {
#line 38
    CU2CPP_KERNEL("report", 38, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()() const
#line 38
{ cu2cpp::device::printf("sum %u history %08x turn %d gave up %d\n", cu2cpp::inStep(sum, 259), cu2cpp::inStep(history, 261), turn, gaveUp); }
  };
#if CU2CPP_LOWERED(2787093169)
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(3, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width)) {
      CU2CPP_FUSED
      for (unsigned tz = 0; tz < blockDim.z; ++tz) { // each layer of the block
        for (unsigned ty = 0; ty < blockDim.y; ++ty) { // each row of threads
          const long thread = (tz * blockDim.y + ty) * blockDim.x;
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 38
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            cu2cpp::setThreadIdx({unsigned(tx), ty, tz});
#line 38
            cu2cpp::device::printf("sum %u history %08x turn %d gave up %d\n", sum, history, turn, gaveUp);
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<1, 1, 1>>;
#else
  using cu2cpp_lowered = cu2cpp::NotLowered;
#endif
#line 38 "warp/spin_lock_in_block.cu"
  cu2cpp::launch<void(), report, cu2cpp_thread, cu2cpp_lowered>();
}
#line 40 "warp/spin_lock_in_block.cu"
int main() {
  (cu2cpp::configure(2, 70), mutualExclusion());
  (cu2cpp::configure(1, 40), takeTurns());
  (cu2cpp::configure(1, 1), report());
  cudaDeviceSynchronize();
}
