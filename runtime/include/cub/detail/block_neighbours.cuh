// Shows each item of a blocked tile its neighbour.
#pragma once

#include "block.cuh"

namespace cub {
namespace detail {

/// Copies each item's neighbour at `Offset`, which is 1 or -1. `outside` stands for the one that
/// the tile lacks; only the thread that needs it must pass the right value.
template <int Offset, int Threads, class T, int Items>
__device__ void findNeighbours(int rank, const T (&items)[Items], T (&neighbours)[Items],
                               T outside) {
  T *const edges = slots<Int2Type<Offset>, T, Threads>();
  edges[rank] = items[Offset < 0 ? Items - 1 : 0];
  __syncthreads();
  if (rank + Offset >= 0 && rank + Offset < Threads)
    outside = edges[rank + Offset];
  for (int item = 0; item < Items; ++item)
    neighbours[item] = item + Offset >= 0 && item + Offset < Items ? items[item + Offset] : outside;
  __syncthreads();
}

} // namespace detail
} // namespace cub
