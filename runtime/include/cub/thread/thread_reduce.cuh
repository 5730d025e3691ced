// Reduces one thread's array.
#pragma once

#include "thread_operators.cuh"

namespace cub {

template <class T, int Items, class Op>
__device__ auto ThreadReduce(const T (&items)[Items], Op op) {
  std::decay_t<decltype(op(items[0], items[0]))> total = items[0];
  for (int item = 1; item < Items; ++item)
    total = op(total, items[item]);
  return total;
}
template <class T, int Items, class Op, class Prefix>
__device__ auto ThreadReduce(const T (&items)[Items], Op op, Prefix prefix) {
  std::decay_t<decltype(op(prefix, items[0]))> total = prefix;
  for (int item = 0; item < Items; ++item)
    total = op(total, items[item]);
  return total;
}

} // namespace cub
