__global__ void others_go_to_barrier(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 32) out[id] = __ballot_sync(~0u, 1);
  __syncthreads();
}

// The other lanes exit, and nothing waits for a lane that has.
__global__ void no_others_exit(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 32) out[id] = __ballot_sync(~0u, 1);
}

// All the lanes of a warp go the same way.
__global__ void no_uniform_branch(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (n > 0) out[id] = __ballot_sync(~0u, 1);
  __syncthreads();
}
