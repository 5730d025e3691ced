// with: affine,vectorise

__global__ void across_a_barrier(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = data[id];
  int object = x;
  int *p = &object;
  __syncthreads();
  data[id ^ 1] = x + *p;
}

__global__ void indexed_array(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int pair[2];
  pair[0] = 3;
  pair[1] = data[id];
  data[id] = pair[threadIdx.x & 1];
}

// The value lives within one loop over lanes.
__global__ void no_short_lived(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = data[id];
  data[id] = x * x;
}

// A block of such threads would not fit on a worker's stack.
__global__ void declined_too_large(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int large[5000];
  large[threadIdx.x] = 1;
  __syncthreads();
  data[id] = large[threadIdx.x];
}
