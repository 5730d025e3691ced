__global__ void shared_counter(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  out[id] = count;
}

// Other workers' blocks reach global memory.
__global__ void no_global(int *out) { atomicAdd(out, 1); }

// The address is shared only in some threads.
__global__ void no_either(int *out) {
  __shared__ int count;
  atomicAdd(threadIdx.x & 1 ? &count : out, 1);
}
