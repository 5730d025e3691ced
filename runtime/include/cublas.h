// cuBLAS's old interface: no handles, letters for options, and scalars by value. Link with
// -lcublas.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_API_H_
#error "cublas.h cannot be used together with cublas_v2.h, whose functions have the same names"
#endif

#include "cublas_api.h"

typedef cublasStatus_t cublasStatus;

CU2CPP_BEGIN_C_API

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
/// Returns the status of the calling thread's latest routine, and clears it.
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int *version);
cublasStatus cublasAlloc(int count, int elementBytes, void **pointer);
cublasStatus cublasFree(void *pointer);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define CU2CPP_LEGACY(Result, name, parameters, arguments) Result cublas##name parameters;
#include "cu2cpp/blas/legacy.def"

CU2CPP_END_C_API
#endif
