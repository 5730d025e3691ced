__global__ void int_sum(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i + n] = 1;
}

// An unsigned sum may wrap, and must go on doing so.
__global__ void no_unsigned_sum(int *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  out[i + 0xffffffffu] = 1;
}
