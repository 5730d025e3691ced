// Scans among the lanes of a warp, in a GPU's order of operations.
#pragma once

#include "../thread/thread_operators.cuh"
#include "../util_ptx.cuh"

namespace cub {

template <class T, int Lanes = 32, int = 0> struct WarpScan {
  using Warp = detail::LogicalWarp<Lanes>;
  struct TempStorage {};

  __device__ explicit WarpScan(TempStorage &) {}

  __device__ T Broadcast(T value, unsigned source) const { return Warp::from(value, int(source)); }

  template <class Op> __device__ void InclusiveScan(T value, T &result, Op op) const {
    const int lane = Warp::lane();
    for (int distance = 1; distance < Lanes; distance *= 2) {
      const T other = Warp::from(value, lane >= distance ? lane - distance : lane);
      if (lane >= distance)
        value = op(other, value);
    }
    result = value;
  }
  template <class Op> __device__ void InclusiveScan(T value, T &result, Op op, T &total) const {
    InclusiveScan(value, result, op);
    total = Broadcast(result, Lanes - 1);
  }

  /// With no initial value, the first lane's exclusive result is not defined.
  template <class Op> __device__ void Scan(T value, T &inclusive, T &exclusive, Op op) const {
    InclusiveScan(value, inclusive, op);
    const int lane = Warp::lane();
    exclusive = Warp::from(inclusive, lane > 0 ? lane - 1 : 0);
  }
  template <class Op>
  __device__ void Scan(T value, T &inclusive, T &exclusive, T initial, Op op) const {
    Scan(value, inclusive, exclusive, op);
    inclusive = op(initial, inclusive);
    exclusive = Warp::lane() > 0 ? T(op(initial, exclusive)) : initial;
  }

  template <class Op> __device__ void ExclusiveScan(T value, T &result, Op op) const {
    Scan(value, value, result, op);
  }
  template <class Op> __device__ void ExclusiveScan(T value, T &result, T initial, Op op) const {
    Scan(value, value, result, initial, op);
  }
  template <class Op, class = std::enable_if_t<!std::is_convertible<Op, T>::value>>
  __device__ void ExclusiveScan(T value, T &result, Op op, T &total) const {
    Scan(value, value, result, op);
    total = Broadcast(value, Lanes - 1);
  }
  template <class Op>
  __device__ void ExclusiveScan(T value, T &result, T initial, Op op, T &total) const {
    ExclusiveScan(value, result, op, total);
    result = Warp::lane() > 0 ? T(op(initial, result)) : initial;
  }

  __device__ void InclusiveSum(T value, T &result) const { InclusiveScan(value, result, Sum()); }
  __device__ void InclusiveSum(T value, T &result, T &total) const {
    InclusiveScan(value, result, Sum(), total);
  }
  __device__ void ExclusiveSum(T value, T &result) const {
    ExclusiveScan(value, result, T(), Sum());
  }
  __device__ void ExclusiveSum(T value, T &result, T &total) const {
    ExclusiveScan(value, result, T(), Sum(), total);
  }
};

} // namespace cub
