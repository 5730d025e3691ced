// An inclusive prefix sum of a long array in a single pass. Blocks take tiles in ticket order and
// publish their sums, and each block's first warp waits on earlier tiles to learn its prefix.
#include "common.h"

constexpr int THREADS = 256, ITEMS = 4, TILE = THREADS * ITEMS;
using Word = unsigned long long;

#ifndef CPU_BASELINE

// A tile's state is in the high half of its word, and its sum in the low half.
enum State : unsigned { PENDING, OWN_SUM, FULL_PREFIX };
constexpr unsigned ALL = 0xffffffffu;

__device__ inline void publish(Word *word, State state, unsigned sum) {
  atomicExch(word, Word(state) << 32 | sum);
}

__device__ inline unsigned warpInclusiveSum(unsigned value, int lane) {
#pragma unroll
  for (int delta = 1; delta < 32; delta *= 2) {
    const unsigned below = __shfl_up_sync(ALL, value, delta);
    if (lane >= delta)
      value += below;
  }
  return value;
}

// Looks at 32 earlier tiles at a time, back to the nearest one that knows its whole prefix.
__device__ unsigned lookBack(const volatile Word *status, int tile, int lane) {
  unsigned prefix = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    Word word;
    do {
      word = other >= 0 ? status[other] : Word(FULL_PREFIX) << 32;
    } while (__any_sync(ALL, word >> 32 == PENDING));
    const unsigned finished = __ballot_sync(ALL, word >> 32 == FULL_PREFIX);
    const bool counts = finished == 0 || lane < __ffs(finished);
    prefix += __reduce_add_sync(ALL, counts ? unsigned(word) : 0u);
    if (finished)
      return prefix;
  }
}

__global__ void __launch_bounds__(THREADS)
    scanSinglePass(uint4 *out, const uint4 *in, Word *ticket, Word *status) {
  __shared__ int tile;
  __shared__ unsigned warpSums[THREADS / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x == 0)
    tile = int(atomicAdd(ticket, 1));
  __syncthreads();

  const int i = tile * THREADS + threadIdx.x;
  uint4 v = in[i];
  v.y += v.x;
  v.z += v.y;
  v.w += v.z;
  const unsigned inWarp = warpInclusiveSum(v.w, lane);
  if (lane == 31)
    warpSums[warp] = inWarp;
  __syncthreads();

  if (warp == 0) {
    const unsigned own = lane < THREADS / 32 ? warpSums[lane] : 0;
    const unsigned inTile = warpInclusiveSum(own, lane);
    if (lane == 31)
      publish(&status[tile], OWN_SUM, inTile);
    const unsigned prefix = lookBack(status, tile, lane);
    if (lane == 31)
      publish(&status[tile], FULL_PREFIX, prefix + inTile);
    if (lane < THREADS / 32)
      warpSums[lane] = prefix + inTile - own;
  }
  __syncthreads();
  const unsigned before = warpSums[warp] + inWarp - v.w;
  out[i] = make_uint4(before + v.x, before + v.y, before + v.z, before + v.w);
}

void prefixSum(unsigned *out, const unsigned *in, Word *scratch, int tiles) {
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Word)));
  scanSinglePass<<<tiles, THREADS>>>(reinterpret_cast<uint4 *>(out),
                                     reinterpret_cast<const uint4 *>(in), scratch, scratch + 1);
}

#else

// Sums the tiles, scans those sums, and then scans each tile from its own starting value.
void prefixSum(unsigned *__restrict__ out, const unsigned *__restrict__ in, Word *scratch,
               int tiles) {
#pragma omp parallel
  {
#pragma omp for
    for (int tile = 0; tile < tiles; ++tile) {
      unsigned sum = 0;
      for (int i = 0; i < TILE; ++i)
        sum += in[size_t(tile) * TILE + i];
      scratch[tile + 1] = sum;
    }
#pragma omp single
    {
      scratch[0] = 0;
      for (int tile = 1; tile < tiles; ++tile)
        scratch[tile] += scratch[tile - 1];
    }
#pragma omp for nowait
    for (int tile = 0; tile < tiles; ++tile) {
      const size_t first = size_t(tile) * TILE;
      unsigned sum = unsigned(scratch[tile]);
#pragma GCC unroll 8
      for (int i = 0; i < TILE; ++i)
        out[first + i] = sum += in[first + i];
    }
  }
}

#endif

int main() {
  const int tiles = 8000;
  Random random(35);
  std::vector<unsigned> input(size_t(tiles) * TILE);
  for (auto &value : input)
    value = random.bits() >> 24;
  Buffer<unsigned> in(input), out(input.size());
  Buffer<Word> scratch(tiles + 1);
  const auto verify = [&] {
    auto want = input;
    for (size_t i = 1; i < want.size(); ++i)
      want[i] += want[i - 1];
    return out.download() == want;
  };
  return benchmark(
      "lookback", [&] { prefixSum(out.data(), in.data(), scratch.data(), tiles); }, verify);
}
