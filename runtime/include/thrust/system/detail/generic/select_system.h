// Every algorithm of Thrust includes this file, late enough for Thrust's exceptions to be included.
#pragma once

#include_next <thrust/system/detail/generic/select_system.h>

#include <thrust/system/cuda/error.h>

// With NVIDIA's back end, each algorithm brings thrust::device along.
#include <thrust/execution_policy.h>
