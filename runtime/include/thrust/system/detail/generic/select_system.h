// Every algorithm of Thrust includes this file, late enough for Thrust's exceptions to be included.
#pragma once

#include_next <thrust/system/detail/generic/select_system.h>

#include <thrust/detail/pointer.h>
#include <thrust/system/cuda/error.h>

// The headers below need these, whose own header may be the one that has led here.
THRUST_NAMESPACE_BEGIN
template <class Policy>
__host__ __device__ pointer<void, Policy> malloc(const detail::execution_policy_base<Policy> &,
                                                 std::size_t);
template <class Policy, class Pointer>
__host__ __device__ void free(const detail::execution_policy_base<Policy> &, Pointer);
THRUST_NAMESPACE_END

// With NVIDIA's back end, each algorithm brings these along.
#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
