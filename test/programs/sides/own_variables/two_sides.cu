#include "state.cuh"

// A type that depends on the side has the file compiled twice.
#ifdef __CUDA_ARCH__
using Entry = short;
#else
using Entry = int;
#endif

__device__ int onlyInOther = 7;

int inOtherFile(int entry) { return storeAndAdd(Entry(entry)); }

// Nothing calls this, so what it calls needs no definition.
__device__ int undefined();
inline __device__ int unused() {
  static int calls;
  return calls++ + undefined();
}

__global__ void count(int *out, int **place) {
  goto counting;
  static int calls = 3;
  {
  counting:
    *out = calls++;
    *place = &calls;
  }
}

cudaError_t countInOtherFile(int *out, int **place) {
  count<<<1, 1>>>(out, place);
  cudaDeviceSynchronize();
  return cudaGetLastError();
}
