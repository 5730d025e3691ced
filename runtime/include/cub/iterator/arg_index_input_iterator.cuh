// A sequence whose elements are paired with their indices.
#pragma once

#include "../detail/iterator.cuh"

namespace cub {

template <class In, class Index = ptrdiff_t, class T = detail::ValueOf<In>>
struct ArgIndexInputIterator
    : detail::Iterator<ArgIndexInputIterator<In, Index, T>, KeyValuePair<Index, T>> {
  __host__ __device__ ArgIndexInputIterator(In in) : in(in) {}
  __host__ __device__ KeyValuePair<Index, T> at(ptrdiff_t index) const {
    return {Index(index), in[index]};
  }

  In in;
};

} // namespace cub
