// cuFFT's callbacks, which read the input or write the output of a transform.
#pragma once

#include "cufft.h"

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define CU2CPP_FFT_CALLBACKS(letter, T)                                                            \
  typedef T (*cufftCallbackLoad##letter)(void *in, size_t offset, void *info, void *shared);       \
  typedef void (*cufftCallbackStore##letter)(void *out, size_t offset, T element, void *info,      \
                                             void *shared);
CU2CPP_FFT_CALLBACKS(C, cufftComplex)
CU2CPP_FFT_CALLBACKS(Z, cufftDoubleComplex)
CU2CPP_FFT_CALLBACKS(R, cufftReal)
CU2CPP_FFT_CALLBACKS(D, cufftDoubleReal)
#undef CU2CPP_FFT_CALLBACKS

CU2CPP_BEGIN_C_API

cufftResult cufftXtSetCallback(cufftHandle plan, void **routine, cufftXtCallbackType type,
                               void **info);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
/// For float and double only.
cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t *workBytes,
                                cudaDataType executionType);
/// A transform of the plan's own type.
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);

CU2CPP_END_C_API
