// The stable sort behind BlockRadixSort and BlockMergeSort.
#pragma once

#include "../../cu2cpp/parallel/sort.h"
#include "block.cuh"

namespace cub {
namespace detail {

/// Sorts the first `valid` elements of a blocked tile. `values` is an array or a NoValue.
template <Arrangement To, int Threads, class Key, int Items, class Values, class Less>
__device__ void sortBlock(int rank, Key (&keys)[Items], Values &values, Less less,
                          int valid = Threads * Items) {
  using Entry = cu2cpp::parallel::Entry<Key, std::remove_extent_t<Values>>;
  Entry *const entries = slots<Entry, Entry, 2 * Threads * Items>();
  for (int item = 0; item < Items; ++item) {
    entries[rank * Items + item].key = keys[item];
    entries[rank * Items + item].value = values[item];
  }
  __syncthreads();
  if (rank == 0)
    cu2cpp::parallel::sortSerially(entries, entries + Threads * Items,
                                   valid < Threads * Items ? valid : Threads * Items, less);
  __syncthreads();
  for (int item = 0; item < Items; ++item) {
    keys[item] = entries[position<To, Threads, Items>(rank, item)].key;
    values[item] = entries[position<To, Threads, Items>(rank, item)].value;
  }
  __syncthreads();
}

} // namespace detail
} // namespace cub
