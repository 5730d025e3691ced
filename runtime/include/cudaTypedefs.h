// The types of the driver API's functions, for programs that ask for them by name at run time.
#pragma once

#include "cuda.h"

typedef CUresult (*PFN_cuTensorMapEncodeTiled_v12000)(
    CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
    const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
    const cuuint32_t *elementStrides, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
typedef CUresult (*PFN_cuTensorMapEncodeIm2col_v12000)(
    CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
    const cuuint64_t *sizes, const cuuint64_t *strides, const int *lowerCorner,
    const int *upperCorner, cuuint32_t channels, cuuint32_t pixels,
    const cuuint32_t *elementStrides, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
typedef PFN_cuTensorMapEncodeTiled_v12000 PFN_cuTensorMapEncodeTiled;
typedef PFN_cuTensorMapEncodeIm2col_v12000 PFN_cuTensorMapEncodeIm2col;

/// `version` is that of the CUDA that gave the function its present parameters.
#define CU2CPP_POINTER(name, version) typedef __typeof__(&name) PFN_##name##_v##version, PFN_##name;
CU2CPP_POINTER(cuGetErrorName, 6000)
CU2CPP_POINTER(cuGetErrorString, 6000)
CU2CPP_POINTER(cuInit, 2000)
CU2CPP_POINTER(cuGetProcAddress, 12000)
CU2CPP_POINTER(cuDeviceGet, 2000)
CU2CPP_POINTER(cuDeviceGetAttribute, 2000)
CU2CPP_POINTER(cuDevicePrimaryCtxRetain, 7000)
CU2CPP_POINTER(cuCtxGetCurrent, 4000)
CU2CPP_POINTER(cuCtxSetCurrent, 4000)
CU2CPP_POINTER(cuCtxPushCurrent, 4000)
CU2CPP_POINTER(cuCtxPopCurrent, 4000)
CU2CPP_POINTER(cuMemGetAddressRange, 3020)
CU2CPP_POINTER(cuPointerGetAttribute, 4000)
CU2CPP_POINTER(cuMemGetAllocationGranularity, 10020)
CU2CPP_POINTER(cuMemAddressReserve, 10020)
CU2CPP_POINTER(cuMemAddressFree, 10020)
CU2CPP_POINTER(cuMemCreate, 10020)
CU2CPP_POINTER(cuMemRelease, 10020)
CU2CPP_POINTER(cuMemMap, 10020)
CU2CPP_POINTER(cuMemUnmap, 10020)
CU2CPP_POINTER(cuMemSetAccess, 10020)
CU2CPP_POINTER(cuMemsetD8Async, 3020)
CU2CPP_POINTER(cuMemsetD16Async, 3020)
CU2CPP_POINTER(cuMemsetD32Async, 3020)
CU2CPP_POINTER(cuLaunchKernel, 4000)
CU2CPP_POINTER(cuLaunchKernelEx, 11060)
CU2CPP_POINTER(cuLaunchCooperativeKernel, 9000)
CU2CPP_POINTER(cuFuncGetAttribute, 2020)
CU2CPP_POINTER(cuFuncSetAttribute, 9000)
#undef CU2CPP_POINTER
