// The order in which a group's collectives combine their operands, and groups of odd shapes.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>

namespace cg = cooperative_groups;

/// Neither commutative nor associative, so its result shows the whole tree of operations.
struct Trace {
  __device__ unsigned operator()(unsigned a, unsigned b) const { return (a ^ a >> 7) * 31 + b * 1009; }
};

/// Runs the statements, which set `out`, in a block of this many threads.
#define CASE(name, threads, ...)                                                                   \
  __global__ void name##Kernel(unsigned *results) {                                                \
    const cg::thread_block block = cg::this_thread_block();                                        \
    const unsigned t = threadIdx.x;                                                                \
    unsigned out = 0;                                                                              \
    __VA_ARGS__;                                                                                   \
    results[block.thread_rank()] = out;                                                            \
  }                                                                                                \
  void name() { run(#name, name##Kernel, threads); }

void run(const char *name, void (*kernel)(unsigned *), int threads) {
  unsigned *results, hash = 0;
  cudaMallocManaged(&results, threads * sizeof(unsigned));
  kernel<<<1, threads>>>(results);
  cudaDeviceSynchronize();
  printf("%s:", name);
  for (int i = 0; i < threads; ++i)
    threads <= 12 ? printf(" %u", results[i]) : hash = hash * 33 + results[i];
  threads <= 12 ? puts("") : printf(" %08x\n", hash);
  cudaFree(results);
}

CASE(tileScan, 32, out = cg::inclusive_scan(cg::tiled_partition<8>(block), t, Trace()))
CASE(tileExclusiveScan, 32, out = cg::exclusive_scan(cg::tiled_partition<32>(block), t, Trace()))
CASE(tileReduce, 32, out = cg::reduce(cg::tiled_partition<8>(block), t, Trace()))
CASE(wideScan, 128, out = cg::inclusive_scan(cg::tiled_partition<128>(block), t, Trace()))
CASE(wideExclusiveScan, 128, out = cg::exclusive_scan(cg::tiled_partition<128>(block), t, Trace()))
CASE(wideReduce, 128, out = cg::reduce(cg::tiled_partition<128>(block), t, [](unsigned a, unsigned b) { return Trace()(a + b, a ^ b); }))
CASE(wholeWarpScan, 32, out = cg::inclusive_scan(cg::coalesced_threads(), t, Trace()))
CASE(wholeWarpReduce, 32, out = cg::reduce(cg::coalesced_threads(), t, Trace()))
CASE(someLanesScan, 32, if (t % 3) out = cg::inclusive_scan(cg::coalesced_threads(), t, Trace()))
CASE(someLanesReduce, 32, if (t % 3) out = cg::reduce(cg::coalesced_threads(), t, Trace()))
CASE(partialTile, 12, const auto tile = cg::tiled_partition(block, 8); out = tile.size() * 100 + tile.thread_rank())
CASE(partialTileOfSecondWarp, 44, const auto tile = cg::tiled_partition(block, 32); tile.sync(); out = tile.size())
CASE(xorPastTheTile, 8, out = cg::tiled_partition<4>(block).shfl_xor(t, 4))
CASE(labels, 12, const auto part = cg::labeled_partition(cg::coalesced_threads(), (t + 1) % 3);
     out = part.meta_group_size() * 100 + part.meta_group_rank() * 10 + part.thread_rank())
CASE(halves, 8, const auto part = cg::binary_partition(cg::tiled_partition<4>(block), t < 5);
     out = part.meta_group_size() * 100 + part.meta_group_rank() * 10 + part.size())
CASE(tilesOfWideTiles, 256, const auto tile = cg::tiled_partition<64>(cg::tiled_partition<128>(block));
     out = tile.meta_group_size() * 100 + tile.meta_group_rank() + tile.shfl(t, 40) * 1000)

int main() {
  tileScan(), tileExclusiveScan(), tileReduce();
  wideScan(), wideExclusiveScan(), wideReduce();
  wholeWarpScan(), wholeWarpReduce(), someLanesScan(), someLanesReduce();
  partialTile(), partialTileOfSecondWarp(), xorPastTheTile();
  labels(), halves(), tilesOfWideTiles();
}
