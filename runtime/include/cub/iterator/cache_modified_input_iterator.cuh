// An array that is read with ThreadLoad.
#pragma once

#include "../detail/iterator.cuh"
#include "../thread/thread_load.cuh"

namespace cub {

template <CacheLoadModifier Modifier, class T, class Offset = ptrdiff_t>
struct CacheModifiedInputIterator
    : detail::Iterator<CacheModifiedInputIterator<Modifier, T, Offset>, std::remove_cv_t<T>> {
  __host__ __device__ CacheModifiedInputIterator(const T *start) : start(start) {}
  __host__ __device__ T at(ptrdiff_t index) const { return ThreadLoad<Modifier>(start + index); }

  const T *start;
};

} // namespace cub
