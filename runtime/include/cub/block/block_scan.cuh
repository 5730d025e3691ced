// Scans among the threads of a block.
#pragma once

#include "../detail/block.cuh"
#include "../warp/warp_scan.cuh"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace detail {

template <class T, class Op> __device__ void scanInPlace(T *values, int count, Op op) {
  T total = values[0];
  for (int i = 1; i < count; ++i)
    values[i] = total = op(total, values[i]);
}

/// A thread's one value or its array, by index.
template <class T> __device__ CU2CPP_INLINE T &itemOf(T &value, int) { return value; }
template <class T, int Items> __device__ CU2CPP_INLINE T &itemOf(T (&items)[Items], int index) {
  return items[index];
}

} // namespace detail

/// Each input and output is one value, or an array of consecutive ones. A last argument is either a
/// T, which receives the total, or a functor, which the first warp calls with the total and whose
/// result in thread 0 goes before the block's values.
template <class T, int BlockX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int BlockY = 1,
          int BlockZ = 1, int = 0>
struct BlockScan {
  CU2CPP_CUB_BLOCK(BlockScan)

  template <class In, class Out, class Op>
  __device__ void InclusiveScan(const In &in, Out &out, Op op) const {
    T total;
    scan<true>(in, out, op, total);
  }
  template <class In, class Out, class Op, class Last,
            class = std::enable_if_t<!std::is_convertible<Op, T>::value>>
  __device__ void InclusiveScan(const In &in, Out &out, Op op, Last &last) const {
    scan<true>(in, out, op, last);
  }
  template <class In, class Out, class Op>
  __device__ void InclusiveScan(const In &in, Out &out, T initial, Op op) const {
    T total;
    InclusiveScan(in, out, initial, op, total);
  }
  template <class In, class Out, class Op>
  __device__ void InclusiveScan(const In &in, Out &out, T initial, Op op, T &total) const {
    scan<true>(in, out, op, total);
    prepend<true>(initial, out, op);
  }

  template <class In, class Out, class Op>
  __device__ void ExclusiveScan(const In &in, Out &out, Op op) const {
    T total;
    scan<false>(in, out, op, total);
  }
  template <class In, class Out, class Op, class Last,
            class = std::enable_if_t<!std::is_convertible<Op, T>::value>>
  __device__ void ExclusiveScan(const In &in, Out &out, Op op, Last &last) const {
    scan<false>(in, out, op, last);
  }
  template <class In, class Out, class Op>
  __device__ void ExclusiveScan(const In &in, Out &out, T initial, Op op) const {
    T total;
    ExclusiveScan(in, out, initial, op, total);
  }
  template <class In, class Out, class Op>
  __device__ void ExclusiveScan(const In &in, Out &out, T initial, Op op, T &total) const {
    scan<false>(in, out, op, total);
    prepend<false>(initial, out, op);
  }

  template <class In, class Out> __device__ void InclusiveSum(const In &in, Out &out) const {
    InclusiveScan(in, out, Sum());
  }
  template <class In, class Out, class Last>
  __device__ void InclusiveSum(const In &in, Out &out, Last &last) const {
    scan<true>(in, out, Sum(), last);
  }
  template <class In, class Out> __device__ void ExclusiveSum(const In &in, Out &out) const {
    ExclusiveScan(in, out, T(), Sum());
  }
  template <class In, class Out, class Last>
  __device__ void ExclusiveSum(const In &in, Out &out, Last &last) const {
    if constexpr (std::is_same<Last, T>::value)
      ExclusiveScan(in, out, T(), Sum(), last);
    else
      scan<false>(in, out, Sum(), last);
  }

  template <class Out>
  static constexpr int kItems = std::is_array<Out>::value ? std::extent<Out>::value : 1;

  /// The first result of an exclusive scan is not defined, unless `last` is a functor.
  template <bool Inclusive, class In, class Out, class Op, class Last>
  __device__ void scan(const In &in, Out &out, Op op, Last &last) const {
    CU2CPP_CUB_USES_STORAGE(kByAll)
    constexpr int kCount = kThreads * kItems<Out>;
    T *const values = detail::slots<BlockScan, T, kCount + 1>();
    for (int item = 0; item < kItems<Out>; ++item)
      values[rank() * kItems<Out> + item] = detail::itemOf(in, item);
    __syncthreads();
    if (rank() == 0)
      detail::scanInPlace(values, kCount, op);
    __syncthreads();
    for (int item = 0; item < kItems<Out>; ++item) {
      const int index = rank() * kItems<Out> + item;
      detail::itemOf(out, item) = values[Inclusive || index == 0 ? index : index - 1];
    }
    if constexpr (std::is_same<Last, T>::value) {
      last = values[kCount - 1];
      __syncthreads();
    } else {
      if (rank() < 32) {
        const T prefix = last(values[kCount - 1]);
        if (rank() == 0)
          values[kCount] = prefix;
      }
      __syncthreads();
      prepend<Inclusive>(values[kCount], out, op);
    }
  }

  template <bool Inclusive, class Out, class Op>
  __device__ static void prepend(T prefix, Out &out, Op op) {
    for (int item = 0; item < kItems<Out>; ++item) {
      const bool isFirst = !Inclusive && item == 0 && rank() == 0;
      detail::itemOf(out, item) = isFirst ? prefix : T(op(prefix, detail::itemOf(out, item)));
    }
  }
};

} // namespace cub
