// Moves values to other threads of a block.
#pragma once

#include "../detail/block.cuh"

namespace cub {

/// An output that has no source in the block is left as it is.
template <class T, int BlockX, int BlockY = 1, int BlockZ = 1, int = 0> struct BlockShuffle {
  CU2CPP_CUB_BLOCK(BlockShuffle)

  __device__ void Offset(T in, T &out, int distance = 1) const { take(in, out, rank() + distance); }
  __device__ void Rotate(T in, T &out, unsigned distance = 1) const {
    take(in, out, int((rank() + distance) % kThreads));
  }

  template <int Items> __device__ void Up(const T (&in)[Items], T (&out)[Items]) const {
    const T last = in[Items - 1];
    for (int item = Items - 1; item > 0; --item)
      out[item] = in[item - 1];
    take(last, out[0], rank() - 1);
  }
  template <int Items> __device__ void Up(const T (&in)[Items], T (&out)[Items], T &suffix) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    take(in[Items - 1], suffix, kThreads - 1);
    Up(in, out);
  }
  template <int Items> __device__ void Down(const T (&in)[Items], T (&out)[Items]) const {
    const T first = in[0];
    for (int item = 0; item < Items - 1; ++item)
      out[item] = in[item + 1];
    take(first, out[Items - 1], rank() + 1);
  }
  template <int Items>
  __device__ void Down(const T (&in)[Items], T (&out)[Items], T &prefix) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    take(in[0], prefix, 0);
    Down(in, out);
  }

  __device__ void take(T in, T &out, int source) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    T *const values = detail::slots<BlockShuffle, T, kThreads>();
    values[rank()] = in;
    __syncthreads();
    if (source >= 0 && source < kThreads)
      out = values[source];
    __syncthreads();
  }
};

} // namespace cub
