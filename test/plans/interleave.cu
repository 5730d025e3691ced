// with: split-variables,affine

__global__ void row_sum(const float *__restrict__ in, float *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[threadIdx.x * n + k];
  out[id] = sum;
}

// A warp needs all its 32 lanes in one strip.
__global__ void no_warps(const float *__restrict__ in, float *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[threadIdx.x * n + k];
  out[id] = __shfl_xor_sync(~0u, sum, 1);
}
