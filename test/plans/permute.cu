// with: affine

__global__ void same_distance(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = __shfl_down_sync(~0u, data[id], 4);
  data[id] = x;
}

// Each lane has its own distance.
__global__ void no_distance_varies(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = __shfl_down_sync(~0u, data[id], threadIdx.x & 3);
  data[id] = x;
}
