// with: split-variables,affine,bounds

__global__ void grid_stride(const int *in, int *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i];
}

// The rounds are close together, which the processor sees for itself.
__global__ void no_block_stride(const int *in, int *out, int n) {
  for (int i = threadIdx.x; i < n; i += 64) out[blockIdx.x * 1024 + i] = in[i];
}
