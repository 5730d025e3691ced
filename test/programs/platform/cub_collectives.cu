// CUB's block and warp collectives, in a block of two dimensions.
#include "library_test.h"

#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>

constexpr int X = 16, Y = 4, THREADS = X * Y, ITEMS = 3, TILE = THREADS * ITEMS, RESULTS = 16;

struct Larger { __device__ int operator()(int a, int b) const { return a > b ? a : b; } };
struct Minus { __device__ int operator()(int a, int b) const { return a - b; } };
struct Differ { __device__ bool operator()(int a, int b) const { return a / 2 != b / 2; } };
struct BySize { __device__ bool operator()(int a, int b) const { return abs(a) < abs(b); } };
struct Running {
  int total;
  __device__ int operator()(int tile) { return (total += tile) - tile; }
};

#define USE(Type) __shared__ Type::TempStorage Type##Storage; __syncthreads(); Type(Type##Storage)
#define KEEP(items) { for (int i = 0; i < ITEMS; ++i) out[t * ITEMS + i] = items[i]; out += TILE; }

__global__ void arrangements(const int *in, int *out) {
  using Load = cub::BlockLoad<int, X, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE, Y>;
  using Store = cub::BlockStore<int, X, ITEMS, cub::BLOCK_STORE_STRIPED, Y>;
  using Exchange = cub::BlockExchange<int, X, ITEMS, false, Y>;
  using Difference = cub::BlockAdjacentDifference<int, X, Y>;
  using Heads = cub::BlockDiscontinuity<int, X, Y>;
  using Radix = cub::BlockRadixSort<int, X, ITEMS, int, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, Y>;
  using Merge = cub::BlockMergeSort<int, X, ITEMS, cub::NullType, Y>;
  const int t = threadIdx.y * X + threadIdx.x;
  int items[ITEMS], other[ITEMS];
  USE(Load).Load(in, items, TILE - 5, 9);
  KEEP(items)
  USE(Store).Store(out, items, TILE - 7);
  out += TILE;
  USE(Exchange).BlockedToWarpStriped(items, other);
  KEEP(other)
  USE(Difference).SubtractRight(items, other, Minus());
  KEEP(other)
  USE(Heads).FlagHeads(other, items, Differ(), 3);
  KEEP(other)
  for (int i = 0; i < ITEMS; ++i)
    other[i] = t * ITEMS + i;
  USE(Radix).SortDescendingBlockedToStriped(items, other, 1, 3);
  KEEP(other)
  USE(Merge).StableSort(items, BySize());
  KEEP(items)
}

__global__ void scans(const int *in, int *out, float *sum) {
  using Scan = cub::BlockScan<int, X, cub::BLOCK_SCAN_RAKING, Y>;
  using Reduce = cub::BlockReduce<float, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>;
  __shared__ Scan::TempStorage storage;
  const int t = threadIdx.y * X + threadIdx.x;
  int items[ITEMS], other[ITEMS];
  cub::LoadDirectStriped<THREADS>(t, in, items);
  Running running = {100};
  for (int round = 0; round < 2; ++round) {
    Scan(storage).ExclusiveSum(items, other, running);
    __syncthreads();
  }
  KEEP(other)
  Scan(storage).ExclusiveScan(items[0], other[0], -2, Larger(), other[1]);
  __syncthreads();
  Scan(storage).InclusiveSum(items[1], other[2]);
  KEEP(other)
  const float total = Reduce().Sum(1.0f / (t + 3), 53);
  if (t == 0)
    *sum = total;

  __shared__ cub::WarpScan<int, 16>::TempStorage scanStorage[Y];
  __shared__ cub::WarpReduce<int>::TempStorage reduceStorage[2];
  cub::WarpScan<int, 16>(scanStorage[t / 16]).ExclusiveSum(items[0], other[0], other[1]);
  other[2] = cub::WarpReduce<int>(reduceStorage[t / 32]).HeadSegmentedSum(items[1], t % 7 == 0);
  other[2] = t % 7 == 0 ? other[2] : 0;
  KEEP(other)
}

#define IN_WARP(Type) __shared__ Type::TempStorage Type##Storage[THREADS / LANES]; __syncwarp(); Type(Type##Storage[t / LANES])

__global__ void warpTiles(const int *in, int *out) {
  constexpr int LANES = 8;
  using Load = cub::WarpLoad<int, ITEMS, cub::WARP_LOAD_STRIPED, LANES>;
  using Store = cub::WarpStore<int, ITEMS, cub::WARP_STORE_TRANSPOSE, LANES>;
  using Exchange = cub::WarpExchange<int, ITEMS, LANES>;
  using Merge = cub::WarpMergeSort<int, ITEMS, LANES>;
  using Shuffle = cub::BlockShuffle<int, THREADS>;
  const int t = threadIdx.x, first = t / LANES * LANES * ITEMS;
  int items[ITEMS], other[ITEMS];
  IN_WARP(Load).Load(cub::CacheModifiedInputIterator<cub::LOAD_CG, int>(in) + first, items, 22, 9);
  IN_WARP(Exchange).StripedToBlocked(items, other);
  KEEP(other)
  IN_WARP(Merge).StableSort(items, BySize());
  int sorted[] = {items[0], items[1], items[2]}; // A store may rearrange what it is given.
  IN_WARP(Store).Store(out + first, sorted, 20);
  __syncwarp();
  Exchange(ExchangeStorage[t / LANES]).BlockedToStriped(items, items);
  out += TILE;
  USE(Shuffle).Up(items, other);
  KEEP(other)
  __syncthreads();
  Shuffle(ShuffleStorage).Rotate(cub::ThreadReduce(items, Larger()), other[0], 5);
  cub::BlockScan<int, THREADS>().InclusiveScan(items, items, 2, Larger());
  other[1] = cub::UpperBound(in, 1, t - 30) + items[1];
  cub::ThreadStore<cub::STORE_CG>(out + t * ITEMS, other[0] * 2 + other[1]);
}

int main() {
  int *in = mixed<int>(TILE, 1), *out = mixed<int>(RESULTS * TILE, 2);
  float *sum = room<float>(1);
  arrangements<<<1, dim3(X, Y)>>>(in, out);
  scans<<<1, dim3(X, Y)>>>(in, out + 7 * TILE, sum);
  warpTiles<<<1, THREADS>>>(in, out + 10 * TILE);
  for (const char *what : {"load", "store", "exchange", "difference", "heads", "radix sort", "merge sort", "running scan", "scans", "warps", "warp exchange", "warp sort", "shift", "rotate"})
    digest(what, 0, out, TILE), out += TILE;
  printf("sum %a\n", *sum);
}
