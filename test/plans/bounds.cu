// with: split-variables,affine

__global__ void guard(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1;
}

__global__ void grid_stride(int *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = 1;
}

// Each lane has its own limit, so those that pass need not be neighbours.
__global__ void no_limit_varies(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < out[i]) out[i] = 1;
}

// The lanes that pass lie on both sides of the one that fails.
__global__ void no_inequality(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x != 5) out[id] = 1;
}

// The lanes that fail lie on both sides of the one that passes.
__global__ void no_equality_with_else(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 5) out[id] = 1;
  else out[id] = 2;
}
