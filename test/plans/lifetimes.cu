__global__ void object(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = threadIdx.x;
  int *p = &x;
  __syncthreads();
  out[id] = *p;
}

// A value has no address, so its last use ends it.
__global__ void no_value(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = threadIdx.x;
  out[id] = x;
}
