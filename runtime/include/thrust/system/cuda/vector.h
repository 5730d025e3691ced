// Vectors in device and managed memory.
#pragma once

#include "../../../cu2cpp/thrust/vector.h"

#include <thrust/detail/vector_base.h>
#include <thrust/system/cuda/memory.h>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {

CU2CPP_THRUST_VECTOR(vector, thrust::detail::vector_base, allocator)
CU2CPP_THRUST_VECTOR(universal_vector, thrust::detail::vector_base, universal_allocator)

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
