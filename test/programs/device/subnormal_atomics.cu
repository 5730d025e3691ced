// An atomic addition flushes subnormal floats in global memory, whatever the options.
#include "subnormal_atomics.h"

int main() { showAtomicSums(); }
