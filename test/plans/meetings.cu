// On a GPU the two halves meet, but loops would finish one arm before they start the other.
__global__ void declined_two_places(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x & 1) {
    out[id] = 1;
    __syncwarp();
  } else {
    __syncwarp();
    out[id] = out[id + 1];
  }
}

// All lanes meet at one place, and then at the next.
__global__ void no_one_after_another(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  __syncwarp();
  out[id] = 1;
  __syncwarp();
}

// The masks differ, so these two cannot pair.
__global__ void no_other_masks(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x & 1) __syncwarp(0xaaaaaaaa);
  if (!(threadIdx.x & 1)) __syncwarp(0x55555555);
  out[id] = 1;
}
