// with: affine

__global__ void reverse(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = data[id];
  __syncthreads();
  data[id ^ 1] = x;
}

__global__ void in_a_loop(int *data, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) {
    data[id] += k;
    __syncthreads();
  }
}

// One arm's barrier would have to stand for the other's.
__global__ void declined_both_arms(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x & 32) {
    data[id] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    data[id] = data[id + 32];
  }
}
