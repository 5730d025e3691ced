// An output that keeps nothing.
#pragma once

#include "../detail/iterator.cuh"

namespace cub {

template <class Offset = ptrdiff_t>
struct DiscardOutputIterator : detail::Iterator<DiscardOutputIterator<Offset>, void> {
  struct Sink {
    template <class T> __host__ __device__ void operator=(const T &) const {}
  };
  __host__ __device__ Sink at(ptrdiff_t) const { return {}; }
};

} // namespace cub
