#include "state.cuh"

// A type that depends on the side has the file compiled twice.
#ifdef __CUDA_ARCH__
using Entry = short;
#else
using Entry = int;
#endif

__device__ int onlyInOther = 7;

int inOtherFile(int entry) { return storeAndAdd(Entry(entry)); }
