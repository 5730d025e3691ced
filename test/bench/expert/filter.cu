// Collects the position and value of every reading inside a window, in any order. A warp votes,
// reserves room for its survivors with one atomic, and ranks them with a population count.
#include "common.h"

struct Window {
  float lo, hi;
  HOST_DEVICE bool operator()(float value) const { return (value >= lo) & (value < hi); }
};

#ifndef CPU_BASELINE

constexpr unsigned FULL_MASK = 0xffffffffu;

template <typename Predicate>
__global__ void filterKernel(int *__restrict__ positions, float *__restrict__ values, int *count,
                             const float *__restrict__ readings, int n, Predicate keep) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % warpSize;
  const float value = i < n ? readings[i] : 0.0f;
  const bool kept = i < n && keep(value);

  const unsigned votes = __ballot_sync(FULL_MASK, kept);
  if (votes == 0)
    return;
  const int leader = __ffs(votes) - 1;
  int base = 0;
  if (lane == leader)
    base = atomicAdd(count, __popc(votes));
  base = __shfl_sync(FULL_MASK, base, leader);
  if (kept) {
    const int slot = base + __popc(votes & ((1u << lane) - 1));
    positions[slot] = i;
    values[slot] = value;
  }
}

void filter(int *positions, float *values, int *count, const float *readings, int n, Window keep) {
  CUDA_CHECK(cudaMemsetAsync(count, 0, sizeof(int)));
  filterKernel<<<DIV_UP(n, 256), 256>>>(positions, values, count, readings, n, keep);
}

#else

// Each chunk is packed without branches into a local buffer, and then claims its room.
void filter(int *positions, float *values, int *count, const float *readings, int n, Window keep) {
  constexpr int CHUNK = 2048;
  *count = 0;
#pragma omp parallel for firstprivate(keep)
  for (int first = 0; first < n; first += CHUNK) {
    int found[CHUNK], size = 0, base;
    const int last = std::min(n, first + CHUNK);
#pragma GCC unroll 4
    for (int i = first; i < last; ++i) {
      found[size] = i;
      size += keep(readings[i]);
    }
#pragma omp atomic capture
    {
      base = *count;
      *count += size;
    }
    std::copy_n(found, size, positions + base);
    for (int k = 0; k < size; ++k)
      values[base + k] = readings[found[k]];
  }
}

#endif

int main() {
  const int n = 6000011;
  const Window window{0.2f, 0.5f};
  const auto input = Random(33).floats(n, 0, 1);
  Buffer<float> readings(input), values(n);
  Buffer<int> positions(n), count(1);
  const auto verify = [&] {
    const int size = count.download()[0];
    if (size != std::count_if(input.begin(), input.end(), window))
      return false;
    const auto gotPositions = positions.download();
    const auto gotValues = values.download();
    std::vector<bool> seen(n);
    for (int k = 0; k < size; ++k) {
      const int i = gotPositions[k];
      if (i < 0 || i >= n || seen[i] || !window(input[i]) || !closeTo(gotValues[k], input[i], 0))
        return false;
      seen[i] = true;
    }
    return true;
  };
  const auto run = [&] {
    filter(positions.data(), values.data(), count.data(), readings.data(), n, window);
  };
  return benchmark("filter", run, verify);
}
