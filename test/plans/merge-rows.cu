// with: affine,runs

__global__ void fill_tile(const int *in, int *out) {
  __shared__ int tile[6][18];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 6 * 18; i += 64)
    tile[i / 18][i % 18] = in[i / 18 * 40 + i % 18];
  __syncthreads();
  out[(blockIdx.x * 4 + threadIdx.y) * 16 + threadIdx.x] = tile[threadIdx.y][threadIdx.x + 2];
}

__global__ void any_width(int *out) {
  __shared__ int s[1024];
  s[threadIdx.y * blockDim.x + threadIdx.x] = blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) out[blockIdx.x] = s[9];
}

// The row also matters by itself.
__global__ void no_row_alone(int *out) {
  __shared__ int s[64];
  s[threadIdx.y * 16 + threadIdx.x] = threadIdx.y;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) out[blockIdx.x] = s[40];
}

// Rows of 16 threads lie 17 apart.
__global__ void no_padding(int *out) {
  __shared__ int s[68];
  s[threadIdx.y * 17 + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) out[blockIdx.x] = s[40];
}

// The start of the first row wraps, and those of the others do not.
__global__ void no_wrap_before_widening(int *out) {
  __shared__ size_t s[64];
  s[threadIdx.y * 16 + threadIdx.x] = size_t(threadIdx.y * 16 - 16) + threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) out[blockIdx.x] = s[40] >> 20;
}

void launch(int *in, int *out) {
  fill_tile<<<1, dim3(16, 4)>>>(in, out);
  any_width<<<1, dim3(12, 3)>>>(out);
  no_row_alone<<<1, dim3(16, 4)>>>(out);
  no_padding<<<1, dim3(16, 4)>>>(out);
  no_wrap_before_widening<<<1, dim3(16, 4)>>>(out);
}
