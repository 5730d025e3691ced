// The runtime API's copies and fills.
#pragma once

#include "memory.h"

enum cudaMemcpyKind {
  cudaMemcpyHostToHost = 0,
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
  cudaMemcpyDefault = 4,
};

/// Each side is an array or a pointer. Along x, an array's position counts elements and a
/// pointer's bytes; the extent counts elements if either side is an array.
typedef struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  enum cudaMemcpyKind kind;
} cudaMemcpy3DParms;

typedef struct cudaMemcpy3DPeerParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  int srcDevice;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  int dstDevice;
  cudaExtent extent;
} cudaMemcpy3DPeerParms;

CU2CPP_BEGIN_C_API

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
__host__ __device__ cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                                enum cudaMemcpyKind kind,
                                                cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch,
                         size_t rowBytes, size_t rows, enum cudaMemcpyKind kind);
__host__ __device__ cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from,
                                                  size_t fromPitch, size_t rowBytes, size_t rows,
                                                  enum cudaMemcpyKind kind,
                                                  cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy);
__host__ __device__ cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy,
                                                  cudaStream_t stream CU2CPP_DEFAULT(0));

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes);
cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy,
                                  cudaStream_t stream CU2CPP_DEFAULT(0));

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes,
                               size_t offset CU2CPP_DEFAULT(0),
                               enum cudaMemcpyKind kind CU2CPP_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind,
                                    cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes,
                                 size_t offset CU2CPP_DEFAULT(0),
                                 enum cudaMemcpyKind kind CU2CPP_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind,
                                      cudaStream_t stream CU2CPP_DEFAULT(0));

// In the calls on arrays, x counts bytes and y rows.
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from,
                                size_t fromPitch, size_t rowBytes, size_t rows,
                                enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t fromPitch, size_t rowBytes, size_t rows,
                                     enum cudaMemcpyKind kind,
                                     cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpy2DFromArray(void *to, size_t toPitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t rowBytes, size_t rows, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t toPitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t rowBytes, size_t rows,
                                       enum cudaMemcpyKind kind,
                                       cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t
cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                         size_t fromX, size_t fromY, size_t rowBytes, size_t rows,
                         enum cudaMemcpyKind kind CU2CPP_DEFAULT(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t bytes, enum cudaMemcpyKind kind,
                                   cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, enum cudaMemcpyKind kind,
                                     cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t
cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                       size_t fromY, size_t bytes,
                       enum cudaMemcpyKind kind CU2CPP_DEFAULT(cudaMemcpyDeviceToDevice));

cudaError_t cudaMemset(void *to, int value, size_t bytes);
__host__ __device__ cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes,
                                                cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t rowBytes, size_t rows);
__host__ __device__ cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value,
                                                  size_t rowBytes, size_t rows,
                                                  cudaStream_t stream CU2CPP_DEFAULT(0));
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent);
__host__ __device__ cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                                  cudaStream_t stream CU2CPP_DEFAULT(0));

CU2CPP_END_C_API
