// What every .cu file starts with, as under nvcc: the compiler's macros and the runtime API.
#pragma once

// A missing file ends the compilation, where #error would be followed by hundreds more.
#if __cplusplus < 201402L
#include "cu2cpp needs C++14 or later; compile with -std=c++17"
#elif defined(__clang__) ? __clang_major__ < 11 : __GNUC__ < 11
#include "cu2cpp needs g++ 11 or Clang 11, or a later version"
#endif

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#endif

#include "architecture.h"
#include "format.h"
#include "hide_macros.inc"

#include "lambda_traits.h"
#include <cuda_runtime.h>

#include "restore_macros.inc"

#if !defined(__clang__) && __GNUC__ == 12 && defined(__FMA__) && defined(__OPTIMIZE__)
// This vectoriser fuses multiplies and adds in spite of -ffp-contract=off. Kernels that may fuse
// them turn it on again.
#pragma GCC optimize("no-tree-vectorize")
#endif

#ifdef CU2CPP_PARSING
/// Clang checks what stands between <<< and >>> as the arguments of a function with this name.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block = 1, size_t sharedBytes = 0,
                                 struct CUstream_st *stream = 0);
#endif
