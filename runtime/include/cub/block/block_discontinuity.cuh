// Flags the items of a block that begin or end a run.
#pragma once

#include "../detail/block_neighbours.cuh"

namespace cub {

namespace detail {

/// A test may take the position of the later item as a third argument.
template <class Differ, class T>
__device__ auto differ(Differ &test, const T &earlier, const T &later, int position)
    -> decltype(bool(test(earlier, later, position))) {
  return test(earlier, later, position);
}
template <class Differ, class T>
__device__ bool differ(Differ &test, const T &earlier, const T &later, long) {
  return test(earlier, later);
}

} // namespace detail

/// An item that has no neighbour is flagged.
template <class T, int BlockX, int BlockY = 1, int BlockZ = 1, int = 0> struct BlockDiscontinuity {
  CU2CPP_CUB_BLOCK(BlockDiscontinuity)

  template <int Items, class Flag, class Differ>
  __device__ void FlagHeads(Flag (&heads)[Items], const T (&in)[Items], Differ test) const {
    flag<-1>(heads, in, test, in[0], false);
  }
  template <int Items, class Flag, class Differ>
  __device__ void FlagHeads(Flag (&heads)[Items], const T (&in)[Items], Differ test,
                            T predecessor) const {
    flag<-1>(heads, in, test, predecessor, true);
  }
  template <int Items, class Flag, class Differ>
  __device__ void FlagTails(Flag (&tails)[Items], const T (&in)[Items], Differ test) const {
    flag<1>(tails, in, test, in[0], false);
  }
  template <int Items, class Flag, class Differ>
  __device__ void FlagTails(Flag (&tails)[Items], const T (&in)[Items], Differ test,
                            T successor) const {
    flag<1>(tails, in, test, successor, true);
  }
  template <int Items, class Flag, class Differ>
  __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items],
                                    const T (&in)[Items], Differ test) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    FlagHeads(heads, in, test);
    FlagTails(tails, in, test);
  }

  template <int Offset, int Items, class Flag, class Differ>
  __device__ void flag(Flag (&flags)[Items], const T (&in)[Items], Differ test, T outside,
                       bool hasOutside) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    T neighbours[Items];
    detail::findNeighbours<Offset, kThreads>(rank(), in, neighbours, outside);
    for (int item = 0; item < Items; ++item) {
      const int other = rank() * Items + item + Offset;
      flags[item] = (!hasOutside && (other < 0 || other == kThreads * Items)) ||
                    (Offset < 0 ? detail::differ(test, neighbours[item], in[item], other + 1)
                                : detail::differ(test, in[item], neighbours[item], other));
    }
  }
};

} // namespace cub
