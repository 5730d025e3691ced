// The functors that CUB's algorithms take.
#pragma once

#include "../../cuda/functional"
#include "../util_type.cuh"

namespace cub {

#define CU2CPP_CUB_OPERATOR(Name, op)                                                              \
  struct Name {                                                                                    \
    template <class A, class B>                                                                    \
    __host__ __device__ auto operator()(const A &a, const B &b) const -> decltype(a op b) {        \
      return a op b;                                                                               \
    }                                                                                              \
  };
CU2CPP_CUB_OPERATOR(Sum, +)
CU2CPP_CUB_OPERATOR(Difference, -)
CU2CPP_CUB_OPERATOR(Division, /)
CU2CPP_CUB_OPERATOR(Equality, ==)
CU2CPP_CUB_OPERATOR(Inequality, !=)
#undef CU2CPP_CUB_OPERATOR

struct Max {
  template <class A, class B>
  __host__ __device__ std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return a < b ? b : a;
  }
};

struct Min {
  template <class A, class B>
  __host__ __device__ std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return b < a ? b : a;
  }
};

/// Of equal values, ArgMax and ArgMin take the one with the lower key.
struct ArgMax {
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const {
    return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

struct ArgMin {
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const {
    return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

template <class To> struct CastOp {
  template <class From> __host__ __device__ To operator()(const From &value) const {
    return To(value);
  }
};

} // namespace cub
