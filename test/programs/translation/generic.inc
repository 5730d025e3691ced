// Included twice, with different macros.
__global__ void NAME(int *result) { *result = *result / DIVISOR + __LINE__; }
