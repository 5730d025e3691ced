// with: split-variables

__global__ void four_rounds(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 4; ++k) out[id] += k * threadIdx.x;
}

// The number of rounds is not known.
__global__ void no_unknown_count(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) out[id] += k;
}
