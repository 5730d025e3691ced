__global__ void global_index(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

// It knows its place in the block.
__global__ void no_bare_thread_index(int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
}

// Each block needs shared memory of its own.
__global__ void no_shared(int *out) {
  __shared__ int spare[512];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  spare[i] = i;
  out[i] = spare[i];
}

// A barrier is for one block.
__global__ void no_barrier(int *out) {
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
