// with: split-variables,affine,bounds

__global__ void warp_stride(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int i = threadIdx.x % 32; i < n; i += 32) sum += in[i];
  out[id] = __shfl_xor_sync(~0u, sum, 1);
}

// A strip is a whole row here, and not a warp.
__global__ void no_warps(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) sum += in[i];
  out[id] = sum;
}
