// The difference between each item of a block and its neighbour.
#pragma once

#include "../detail/block_neighbours.cuh"

namespace cub {

/// An item that has no valid neighbour is copied.
template <class T, int BlockX, int BlockY = 1, int BlockZ = 1, int = 0>
struct BlockAdjacentDifference {
  CU2CPP_CUB_BLOCK(BlockAdjacentDifference)

  template <int Items, class Out, class Op>
  __device__ void SubtractLeft(const T (&in)[Items], Out (&out)[Items], Op op) const {
    subtract<-1>(in, out, op, in[0], 1, kThreads * Items);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractLeft(const T (&in)[Items], Out (&out)[Items], Op op,
                               T predecessor) const {
    subtract<-1>(in, out, op, predecessor, 0, kThreads * Items);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractLeftPartialTile(const T (&in)[Items], Out (&out)[Items], Op op,
                                          int valid) const {
    subtract<-1>(in, out, op, in[0], 1, valid);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractLeftPartialTile(const T (&in)[Items], Out (&out)[Items], Op op, int valid,
                                          T predecessor) const {
    subtract<-1>(in, out, op, predecessor, 0, valid);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractRight(const T (&in)[Items], Out (&out)[Items], Op op) const {
    subtract<1>(in, out, op, in[0], 0, kThreads * Items - 1);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractRight(const T (&in)[Items], Out (&out)[Items], Op op, T successor) const {
    subtract<1>(in, out, op, successor, 0, kThreads * Items);
  }
  template <int Items, class Out, class Op>
  __device__ void SubtractRightPartialTile(const T (&in)[Items], Out (&out)[Items], Op op,
                                           int valid) const {
    subtract<1>(in, out, op, in[0], 0, valid - 1);
  }

  /// Takes differences at the positions [begin, end) of the tile.
  template <int Offset, int Items, class Out, class Op>
  __device__ void subtract(const T (&in)[Items], Out (&out)[Items], Op op, T outside, int begin,
                           int end) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    T neighbours[Items];
    detail::findNeighbours<Offset, kThreads>(rank(), in, neighbours, outside);
    for (int item = 0; item < Items; ++item) {
      const int position = rank() * Items + item;
      T own = in[item]; // An operator may take references that are not const.
      out[item] = position >= begin && position < end ? Out(op(own, neighbours[item])) : Out(own);
    }
  }
};

} // namespace cub
