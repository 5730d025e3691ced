// A file whose sides differ gives each side of another file its own functions.
// flags: -rdc=true
#include "library.h"

#ifdef __CUDA_ARCH__
using Word = long;
#else
using Word = char;
#endif

__device__ int initial = sizeof(Word);
static __device__ int counter = 10;

__host__ __device__ double scaled(double x, int by) { return x * by * sizeof(Word); }
__device__ int nextOfLibrary() { return counter += sizeof(Word); }
__host__ __device__ Measure::Measure() : bytes(sizeof(Word)) {}
__host__ __device__ int Measure::twice() const { return 2 * sizeof(Word); }
template <class T> __host__ __device__ int plus() { return sizeof(T) + sizeof(Word); }
template __host__ __device__ int plus<int>();
