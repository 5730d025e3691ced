// Needs the build's include folders and definitions.
#include <kernels.h>

__global__ void kernel(int *value) { *value = *value * kFactor + OFFSET; }

void transform(int *value) { kernel<<<1, 1>>>(value); }
