// Binary searches by one thread.
#pragma once

#include "../../cu2cpp/library_flushing.h"
#include "../util_type.cuh"

namespace cub {
namespace detail {

/// How many of the first indices satisfy `holds`, which no later one does.
template <class Index, class Holds> __device__ Index countLeading(Index count, Holds holds) {
  Index low = 0;
  while (low < count) {
    const Index middle = low + (count - low) / 2;
    if (holds(middle))
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

} // namespace detail

template <class In, class Index, class T> __device__ Index LowerBound(In in, Index count, T value) {
  return detail::countLeading(count,
                              [&](Index index) { return CU2CPP_FLUSHING(in[index], <, value); });
}
template <class In, class Index, class T> __device__ Index UpperBound(In in, Index count, T value) {
  return detail::countLeading(count,
                              [&](Index index) { return !CU2CPP_FLUSHING(value, <, in[index]); });
}

} // namespace cub
