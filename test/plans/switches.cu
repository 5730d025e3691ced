// with: affine,vectorise

__global__ void two_constants(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = data[id];
  data[id] = x == 1 ? 10 : x == 2 ? 20 : 0;
}

// One test makes no switch.
__global__ void no_one_constant(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  data[id] = data[id] == 1;
}
