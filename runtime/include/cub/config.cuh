// CUB's constants and macros.
#pragma once

#include "util_math.cuh"

#define CUB_LOG_WARP_THREADS(architecture) 5
#define CUB_WARP_THREADS(architecture) 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_PTX_WARP_THREADS 32
#define CUB_RUNTIME_FUNCTION __host__ __device__
#define CUB_NS_QUALIFIER ::cub
#define CUB_NAMESPACE_BEGIN namespace cub {
#define CUB_NAMESPACE_END }
