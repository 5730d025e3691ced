// with: affine

__global__ void under_a_mask(const int *__restrict__ scale, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (out[id] & 1) out[id] *= scale[0];
}

// No lane may come to the load, which might then fault.
__global__ void no_load_is_chosen(const int *__restrict__ scale, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (out[id] & 1) out[id] = out[id] > 1000 ? scale[0] : 1;
}

// Each lane loads its own element.
__global__ void no_load_varies(const int *__restrict__ scale, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (out[id] & 1) out[id] *= scale[threadIdx.x];
}
