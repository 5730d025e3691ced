// with: affine

__global__ void every_eighth(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 8 == 0) out[id] = 1;
}

// The other lanes have work too.
__global__ void no_else(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 8 == 0) out[id] = 1;
  else out[id] = 2;
}

// The index is not base + tx.
__global__ void no_loaded_index(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (out[id] % 8 == 0) out[id] = 1;
}
