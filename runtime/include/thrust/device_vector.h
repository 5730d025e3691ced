// Thrust's device_vector, under a class that also takes a list of elements.
#pragma once

#include "../cu2cpp/thrust/vector.h"

#define device_vector basic_device_vector
#include_next <thrust/device_vector.h>
#undef device_vector

THRUST_NAMESPACE_BEGIN
CU2CPP_THRUST_VECTOR(device_vector, basic_device_vector, device_allocator)
THRUST_NAMESPACE_END
