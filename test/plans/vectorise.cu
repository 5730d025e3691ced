// with: affine

__global__ void neighbours(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  data[id] *= 2;
}

// Each lane has a long piece to itself, so vectors are ruled out.
__global__ void far_apart(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  data[id * 16] += 1;
}

// The lanes of a vector could hit one address.
__global__ void no_atomic(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&data[id / 2], 1);
}
