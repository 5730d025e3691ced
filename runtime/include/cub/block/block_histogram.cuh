// Counts a block's samples, which are the indices of their bins.
#pragma once

#include "../detail/block.cuh"

namespace cub {

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int BlockX, int Items, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT,
          int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockHistogram {
  CU2CPP_CUB_BLOCK(BlockHistogram)

  template <class Counter> __device__ void InitHistogram(Counter *bins) const {
    for (int bin = rank(); bin < Bins; bin += kThreads)
      bins[bin] = 0;
  }

  /// Adds to the counts that are there.
  template <class Counter> __device__ void Composite(const T (&items)[Items], Counter *bins) const {
    for (int item = 0; item < Items; ++item)
      atomicAdd(bins + items[item], Counter(1));
  }

  template <class Counter> __device__ void Histogram(const T (&items)[Items], Counter *bins) const {
    InitHistogram(bins);
    __syncthreads();
    Composite(items, bins);
    __syncthreads();
  }
};

} // namespace cub
