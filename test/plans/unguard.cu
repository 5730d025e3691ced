__global__ void guarded_step(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < n) {
    out[i] = 1;
    i += 512;
  }
  if (threadIdx.x < n) out[i] = 2;
}

// Threads that fail the guard read the index too.
__global__ void no_read_outside(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < n) i += 512;
  out[i] = 2;
}

// The step loads, which a thread that fails the guard may not do.
__global__ void no_step_loads(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < n) i += out[i];
  if (threadIdx.x < n) out[blockIdx.x * blockDim.x + threadIdx.x] = i;
}
