// What every part of the runtime API needs: statuses and handles.
#pragma once

#include "../../vector_types.h"
#include "linkage.h"

#include <limits.h>

#define CUDARTAPI
#define CUDART_CB

typedef enum cudaError {
#define CU2CPP_ERROR(name, value, text) name = (value),
#include "errors.def"
#undef CU2CPP_ERROR
} cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray *cudaMipmappedArray_const_t;

enum cudaRoundMode {
  cudaRoundNearest = 0,
  cudaRoundZero = 1,
  cudaRoundPosInf = 2,
  cudaRoundMinInf = 3,
};

typedef CUuuid cudaUUID_t;

typedef void (*cudaHostFn_t)(void *userData);

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(CU2CPP_PARSING)
// In this file the null stream is the thread's own, so calls go to twins that say so.
#define CU2CPP_PRAGMA(text) _Pragma(#text)
#define CU2CPP_STREAM_CALL(name, arity) CU2CPP_PRAGMA(redefine_extname name name##_ptsz)
#include "stream_calls.def"
#undef CU2CPP_STREAM_CALL
#undef CU2CPP_PRAGMA
#endif
