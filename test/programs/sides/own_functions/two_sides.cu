#include <cassert>
#define SCALE 3
#include "helpers.cuh"

// A type that depends on the side has the file compiled twice.
#ifdef __CUDA_ARCH__
using Word = short;
#else
using Word = int;
#endif

void checkThirdFile() { checkThisFile(); }
