// with: affine

__global__ void column(const int *in, int *out) {
  __shared__ int tile[64];
  int column = threadIdx.x % 24;
  tile[threadIdx.x] = in[column];
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[column ^ 1];
}

// Memory may have changed by the second use.
__global__ void no_load(const int *in, int *out) {
  int column = in[threadIdx.x] % 4;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = column;
}

// The step has another value by then.
__global__ void no_changed_operand(int *out, int step) {
  for (int i = 0; i < 2; ++i) {
    int next = threadIdx.x * step;
    __syncthreads();
    step += 3;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] += next + step;
  }
}

// A division by an unknown number costs more than a load.
__global__ void no_division(int *out, unsigned n) {
  unsigned row = threadIdx.x / n;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = row;
}
