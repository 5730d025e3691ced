// Thrust's host_vector, under a class that also takes a list of elements.
#pragma once

#include "../cu2cpp/thrust/vector.h"

#define host_vector basic_host_vector
#include_next <thrust/host_vector.h>
#undef host_vector

THRUST_NAMESPACE_BEGIN
CU2CPP_THRUST_VECTOR(host_vector, basic_host_vector, std::allocator)
THRUST_NAMESPACE_END
