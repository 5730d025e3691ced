// with: affine

__global__ void row_and_column(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i / 48 * 100 + i % 48] = 1;
}

// The rest of the scope runs once for each run, which a barrier cannot.
__global__ void no_barrier_follows(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 48;
  __syncthreads();
  out[i] = row;
}

// The index changes, so the cut would not hold throughout.
__global__ void no_index_changes(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i / 48;
  i += 512;
  out[i] = 1;
}

// Each lane has its own divisor.
__global__ void no_divisor_varies(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i / (out[i] | 16);
}
