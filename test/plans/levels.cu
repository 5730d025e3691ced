// with: affine

__global__ void three_levels(int *out, int n) {
  int block = blockIdx.x * n;
  int strip = threadIdx.y + block;
  int lane = out[block + threadIdx.x];
  out[block + threadIdx.x] = lane + strip;
}

// x is given only constants, but lanes differ in which they get.
__global__ void divergent_assignment(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = 0;
  if (threadIdx.x & 1) x = 1;
  out[id] = x;
}

// A byte wraps within the launch, so it may not be widened as base + tx.
__global__ void narrow_index(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char i = threadIdx.x + 250;
  out[id] = i;
}
