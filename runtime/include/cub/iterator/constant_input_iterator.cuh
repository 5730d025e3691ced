// A sequence of one value.
#pragma once

#include "../detail/iterator.cuh"

namespace cub {

template <class T, class Offset = ptrdiff_t>
struct ConstantInputIterator : detail::Iterator<ConstantInputIterator<T, Offset>, T> {
  __host__ __device__ ConstantInputIterator(T value) : value(value) {}
  __host__ __device__ T at(ptrdiff_t) const { return value; }

  T value;
};

} // namespace cub
