// The stable sort behind BlockRadixSort, BlockMergeSort and WarpMergeSort.
#pragma once

#include "../../cu2cpp/parallel/sort.h"
#include "block.cuh"

namespace cub {
namespace detail {

/// Sorts the first `valid` elements of a blocked tile. `values` is an array or a NoValue.
template <Arrangement To, int Threads, class Team = BlockTeam<Threads>, class Key, int Items,
          class Values, class Less>
__device__ void sortBlock(int rank, Key (&keys)[Items], Values &values, Less less,
                          int valid = Threads * Items) {
  using Entry = cu2cpp::parallel::Entry<Key, std::remove_extent_t<Values>>;
  Entry *const entries = Team::template slots<Entry, Entry, 2 * Items>();
  for (int item = 0; item < Items; ++item) {
    entries[rank * Items + item].key = keys[item];
    entries[rank * Items + item].value = values[item];
  }
  Team::sync();
  if (rank == 0)
    cu2cpp::parallel::sortSerially(entries, entries + Threads * Items,
                                   valid < Threads * Items ? valid : Threads * Items, less);
  Team::sync();
  for (int item = 0; item < Items; ++item) {
    keys[item] = entries[position<To, Threads, Items>(rank, item)].key;
    values[item] = entries[position<To, Threads, Items>(rank, item)].value;
  }
  Team::sync();
}

} // namespace detail
} // namespace cub

// Items past `valid` stay where they are, so the key that stands for them is not needed.
#define CU2CPP_CUB_MERGE_SORT(name)                                                                \
  template <class Less>                                                                            \
  __device__ void name(Key(&keys)[Items], Value(&values)[Items], Less less,                        \
                       int valid = kThreads * Items, Key = Key()) const {                          \
    CU2CPP_CUB_USES_STORAGE(kByAll)                                                                \
    detail::sortBlock<detail::Arrangement::Blocked, kThreads, Team>(rank(), keys, values, less,    \
                                                                    valid);                        \
  }                                                                                                \
  template <class Less>                                                                            \
  __device__ void name(Key(&keys)[Items], Less less, int valid = kThreads * Items, Key = Key())    \
      const {                                                                                      \
    cu2cpp::parallel::NoValue none;                                                                \
    CU2CPP_CUB_USES_STORAGE(kByAll)                                                                \
    detail::sortBlock<detail::Arrangement::Blocked, kThreads, Team>(rank(), keys, none, less,      \
                                                                    valid);                        \
  }
