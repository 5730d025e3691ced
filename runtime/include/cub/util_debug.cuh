// CUB's macros for checking a status.
#pragma once

#include "util_type.cuh"

#include <stdio.h>
#include <stdlib.h>

namespace cub {

/// Clears the last error and returns `error`, which it also prints if CUB_STDERR is defined.
inline cudaError_t Debug(cudaError_t error, const char *file, int line) {
  const cudaError_t last = cudaGetLastError();
  error = error ? error : last;
#ifdef CUB_STDERR
  if (error)
    fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", error, file, line, cudaGetErrorString(error));
#endif
  return error;
}

} // namespace cub

#define CubDebug(error) cub::Debug((cudaError_t)(error), __FILE__, __LINE__)
#define CubDebugExit(error)                                                                        \
  if (CubDebug(error)) {                                                                           \
    exit(1);                                                                                       \
  }
