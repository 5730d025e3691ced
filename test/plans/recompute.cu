// with: affine

// The row is the same for a strip, and the column differs by lane.
__global__ void indices(const int *in, int *out) {
  __shared__ int tile[1024];
  int row = threadIdx.y * 3 + 1, column = threadIdx.x % 24;
  tile[row * 24 + threadIdx.x] = in[column];
  __syncthreads();
  out[(blockIdx.x * 4 + threadIdx.y) * 24 + threadIdx.x] = tile[row * 24 + (column ^ 1)];
}

// Memory may have changed by the second use.
__global__ void no_load(const int *in, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int row = in[threadIdx.y] % 4;
  __syncthreads();
  out[id] = row;
}

// The counter has another value by then.
__global__ void no_changed_operand(int *out, int step) {
  for (int i = 0; i < 2; ++i) {
    int next = threadIdx.y * step;
    __syncthreads();
    step += 3;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] += next + step;
  }
}

void launch(int *in, int *out) { indices<<<1, dim3(24, 4)>>>(in, out); }
