// A sequence seen through a function.
#pragma once

#include "../detail/iterator.cuh"

namespace cub {

template <class T, class Transform, class In, class Offset = ptrdiff_t>
struct TransformInputIterator
    : detail::Iterator<TransformInputIterator<T, Transform, In, Offset>, T> {
  __host__ __device__ TransformInputIterator(In in, Transform transform)
      : in(in), transform(transform) {}
  __host__ __device__ T at(ptrdiff_t index) const { return transform(in[index]); }

  In in;
  Transform transform;
};

} // namespace cub
