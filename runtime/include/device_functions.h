// Everything that one thread of a kernel can compute on its own: math, intrinsics and atomics.
#pragma once

#if defined(__cplusplus) && defined(__CUDACC__)
#include "cu2cpp/arithmetic.h"
#include "cu2cpp/intrinsics/atomic.h"
#include "cu2cpp/intrinsics/builtin_atomic.h"
#include "cu2cpp/intrinsics/conversion.h"
#include "cu2cpp/intrinsics/float.h"
#include "cu2cpp/intrinsics/integer.h"
#include "cu2cpp/intrinsics/memory.h"
#include "cu2cpp/intrinsics/simd.h"
#include "math_functions.h"
#include "vector_functions.h"
#endif
