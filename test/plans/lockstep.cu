// with: affine

__global__ void escape_time(float *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float z = threadIdx.x;
  while (z < 1000) z = (z * z + z * 2 + 1) * 0.5f + z + 1;
  out[id] = z;
}

// Stores under a mask would cost more than vectors save.
__global__ void no_loop_writes(float *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float z = threadIdx.x;
  while (z < 1000) out[id] = z = (z * z + z * 2 + 1) * 0.5f + z + 1;
}
