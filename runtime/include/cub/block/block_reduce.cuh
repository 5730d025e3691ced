// Reductions among the threads of a block.
#pragma once

#include "../detail/block.cuh"
#include "../warp/warp_reduce.cuh"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

namespace detail {

/// Combines `Count` values, which is a power of two, as a balanced tree.
template <int Count, class T, class Op>
__device__ CU2CPP_INLINE T reduceTree(const T *values, int valid, Op &op) {
  if constexpr (Count == 1) {
    return *values;
  } else {
    const T left = reduceTree<Count / 2>(values, valid, op);
    if (valid <= Count / 2)
      return left;
    return op(left, reduceTree<Count / 2>(values + Count / 2, valid - Count / 2, op));
  }
}

/// A tree for each warp and then a chain, which is the order of a GPU's default algorithm.
template <class T, class Op> __device__ T reduceByWarps(const T *values, int count, Op op) {
  T total = *values;
  for (int first = 0; first < count; first += 32) {
    const T warp = count - first >= 32 ? reduceTree<32>(values + first, 32, op)
                                       : reduceTree<32>(values + first, count - first, op);
    total = first ? T(op(total, warp)) : warp;
  }
  return total;
}

} // namespace detail

/// Results are defined for thread 0.
template <class T, int BlockX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int BlockY = 1,
          int BlockZ = 1, int = 0>
struct BlockReduce {
  CU2CPP_CUB_BLOCK(BlockReduce)

  template <class Op> __device__ T Reduce(T value, Op op, int validThreads = kThreads) const {
    CU2CPP_CUB_USES_STORAGE(kByFirstThreadLast)
    T *const values = detail::slots<BlockReduce, T, kThreads>();
    values[rank()] = value;
    __syncthreads();
    if (rank() == 0)
      value = detail::reduceByWarps(values, validThreads < kThreads ? validThreads : kThreads, op);
    __syncthreads();
    return value;
  }

  template <int Items, class Op> __device__ T Reduce(const T (&items)[Items], Op op) const {
    T own = items[0];
    for (int item = 1; item < Items; ++item)
      own = op(own, items[item]);
    return Reduce(own, op);
  }

  __device__ T Sum(T value, int validThreads = kThreads) const {
    return Reduce(value, cub::Sum(), validThreads);
  }
  template <int Items> __device__ T Sum(const T (&items)[Items]) const {
    return Reduce(items, cub::Sum());
  }
};

} // namespace cub
