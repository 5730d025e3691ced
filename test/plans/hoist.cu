// with: split-variables,affine

__global__ void column_sum(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += in[k * 64 + threadIdx.x];
  out[id] = sum;
}

// The lanes go round unequally often.
__global__ void no_divergent_count(const int *__restrict__ in, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < threadIdx.x % 7; ++k) sum += in[k * 64 + threadIdx.x];
  out[id] = sum;
}
