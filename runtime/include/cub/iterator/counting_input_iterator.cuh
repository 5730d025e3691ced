// A sequence of consecutive numbers.
#pragma once

#include "../detail/iterator.cuh"

namespace cub {

template <class T, class Offset = ptrdiff_t>
struct CountingInputIterator : detail::Iterator<CountingInputIterator<T, Offset>, T> {
  __host__ __device__ CountingInputIterator(T first) : first(first) {}
  __host__ __device__ T at(ptrdiff_t index) const { return first + T(index); }

  T first;
};

} // namespace cub
