// What every .cu file starts with, as under nvcc: the compiler's macros and the runtime API.
#pragma once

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

#include "format.h"
#include "hide_macros.inc"

#include <cuda_runtime.h>

#include "restore_macros.inc"

#ifdef CU2CPP_PARSING
/// Clang checks what stands between <<< and >>> as the arguments of a function with this name.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block = 1, size_t sharedBytes = 0,
                                 struct CUstream_st *stream = 0);
#endif
