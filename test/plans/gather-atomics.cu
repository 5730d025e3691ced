// with: affine,fuse

__global__ void total(const int *in, int *sum) {
  atomicAdd(sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

// The later load may be of the sum, unless the launch shows that it is not.
__global__ void later_load(const int *in, int *sum, int *__restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sum, 1);
  out[i] = in[i];
}

// The old value is needed at once.
__global__ void no_result_used(int *count, int *__restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = atomicAdd(&count[i], 1);
}

// The fence promises that the addition has reached memory.
__global__ void no_fence(int *sum) {
  atomicAdd(sum, 1);
  __threadfence();
}

// The later load is from the array that is added to.
__global__ void no_read_back(int *sums, int *__restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[i], 1);
  out[i] = sums[i];
}
