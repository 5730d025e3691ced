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

// Our templates have parameters with these names, and builds have flags such as -DB=16.
#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("C")
#undef C
#pragma push_macro("F")
#undef F
#pragma push_macro("I")
#undef I
#pragma push_macro("P")
#undef P
#pragma push_macro("T")
#undef T
#pragma push_macro("X")
#undef X

#include <cuda_runtime.h>

#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("C")
#pragma pop_macro("F")
#pragma pop_macro("I")
#pragma pop_macro("P")
#pragma pop_macro("T")
#pragma pop_macro("X")

#ifdef CU2CPP_PARSING
/// Clang checks what stands between <<< and >>> as the arguments of a function with this name.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block = 1, size_t sharedBytes = 0,
                                 struct CUstream_st *stream = 0);
#endif
