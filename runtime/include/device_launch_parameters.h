// The built-in variables of device code.
#pragma once

#include "vector_types.h"

#if defined(__CUDACC__) && defined(__cplusplus)
#include "cu2cpp/abi.h"

using cu2cpp::builtin::blockDim;
using cu2cpp::builtin::blockIdx;
using cu2cpp::builtin::gridDim;
using cu2cpp::builtin::threadIdx;
constexpr int warpSize = 32;
#endif
