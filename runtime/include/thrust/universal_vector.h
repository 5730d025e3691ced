// Gives Thrust's universal vector our managed memory.
#pragma once

#include <thrust/system/cuda/vector.h>

#include_next <thrust/universal_vector.h>
