// The functors that CUB's algorithms take.
#pragma once

#include "../../cu2cpp/library_flushing.h"
#include "../../cuda/functional"
#include "../util_type.cuh"

namespace cub {

#define CU2CPP_CUB_OPERATOR(Name, op)                                                              \
  struct Name {                                                                                    \
    template <class A, class B>                                                                    \
    __host__ __device__ auto operator()(const A &a, const B &b) const -> decltype(a op b) {        \
      return CU2CPP_FLUSHING(a, op, b);                                                            \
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
    return CU2CPP_FLUSHING(a, <, b) ? b : a;
  }
};

struct Min {
  template <class A, class B>
  __host__ __device__ std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return CU2CPP_FLUSHING(b, <, a) ? b : a;
  }
};

/// Of equal values, ArgMax and ArgMin take the one with the lower key.
struct ArgMax {
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const {
    return CU2CPP_FLUSHING(b.value, >, a.value) || (Equality()(a.value, b.value) && b.key < a.key)
               ? b
               : a;
  }
};

struct ArgMin {
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const {
    return CU2CPP_FLUSHING(b.value, <, a.value) || (Equality()(a.value, b.value) && b.key < a.key)
               ? b
               : a;
  }
};

template <class Equal> struct InequalityWrapper {
  __host__ __device__ InequalityWrapper(Equal op) : op(op) {}
  template <class A, class B> __host__ __device__ bool operator()(const A &a, const B &b) {
    return !op(a, b);
  }

  Equal op;
};

/// Combines pairs whose keys count the starts of segments, and starts again at each.
template <class Op> struct ReduceBySegmentOp {
  __host__ __device__ ReduceBySegmentOp(Op op = Op()) : op(op) {}
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) {
    return Pair(a.key + b.key, b.key ? b.value : op(a.value, b.value));
  }

  Op op;
};

/// Combines the values of pairs whose keys are equal, and otherwise takes the second.
template <class Op> struct ReduceByKeyOp {
  __host__ __device__ ReduceByKeyOp(Op op = Op()) : op(op) {}
  template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) {
    return Equality()(a.key, b.key) ? Pair(b.key, op(a.value, b.value)) : b;
  }

  Op op;
};

template <class To> struct CastOp {
  template <class From> __host__ __device__ To operator()(const From &value) const {
    return To(value);
  }
};

} // namespace cub
