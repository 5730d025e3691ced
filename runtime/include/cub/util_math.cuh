// Arithmetic on sizes.
#pragma once

#include "../cuda/cmath"
#include "util_type.cuh"

#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) ((x) / (y) * (y))

namespace cub {

template <class A, class B> __host__ __device__ constexpr A DivideAndRoundUp(A a, B b) {
  return A(::cuda::ceil_div(a, b));
}

} // namespace cub
