// Cooperative groups beyond one warp's tiles: larger tiles, coalesced groups, structs and copies.
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

struct Sums {
  double real;
  int count;
};

__global__ void largeTiles() {
  __shared__ cg::block_tile_memory<256> scratch;
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block(scratch));
  const int rank = tile.thread_rank(), first = 128 * tile.meta_group_rank();
  assert(tile.meta_group_size() == 2 && first + rank == threadIdx.x);
  assert(cg::reduce(tile, first + rank, cg::greater<int>()) == first + 127);
  assert(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
  assert(cg::exclusive_scan(tile, 2) == 2 * rank);
  assert(tile.shfl(first + rank, 70) == first + 70);
  assert(tile.any(threadIdx.x == 200) == (first != 0) &&
         tile.all(threadIdx.x != 200) == (first == 0));
}

__global__ void coalesced() {
  const int lane = threadIdx.x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group thirds = cg::binary_partition<32>(warp, lane % 3 == 0);
  assert(thirds.meta_group_size() == 2 && thirds.meta_group_rank() == (lane % 3 == 0));
  if (lane % 3 != 0)
    return;
  const int rank = lane / 3;
  assert(thirds.size() == 11 && thirds.thread_rank() == rank && thirds.ballot(lane & 1) == 0x2aa);
  assert(thirds.shfl_down(lane, 2) == (rank < 9 ? lane + 6 : lane));
  assert(cg::reduce(thirds, lane, cg::plus<int>()) == 165 && cg::exclusive_scan(thirds, 1) == rank);
  const cg::coalesced_group four = cg::tiled_partition(thirds, 4);
  assert(four.size() == (rank < 8 ? 4 : 3) && four.meta_group_rank() == rank / 4);
  assert(cg::invoke_one_broadcast(four, [&] { return lane; }) == rank / 4 * 12);
}

__global__ void structsAndCopies(const int *global) {
  __shared__ int staged[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, global, sizeof staged);
  cg::wait(block);
  const auto tile = cg::tiled_partition<16>(block);
  const Sums total = cg::reduce(tile, Sums{0.5, staged[63 - threadIdx.x]}, [](Sums a, Sums b) {
    return Sums{a.real + b.real, a.count + b.count};
  });
  assert(total.real == 8 && total.count == 16 * 0x01010101);
  assert(tile.match_any(threadIdx.x & 1) == (threadIdx.x & 1 ? 0xaaaa : 0x5555));
}

int main() {
  int *global;
  cudaMalloc(&global, 64 * sizeof(int));
  cudaMemset(global, 1, 64 * sizeof(int));
  largeTiles<<<3, 256>>>();
  coalesced<<<1, 32>>>();
  structsAndCopies<<<2, 64>>>(global);
  return cudaFree(global) != cudaSuccess;
}
