// with: split-variables,affine,hoist

__global__ void column_sum(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += in[k * 64 + threadIdx.x];
  out[id] = sum;
}

// It writes memory, so it does more than accumulate.
__global__ void no_loop_writes(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) out[k * 128 + id] = k;
}

// The limit moves, so room for four rounds cannot be tested ahead.
__global__ void no_limit_changes(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0, limit = n;
  for (int k = 0; k < limit; ++k) {
    sum += in[k * 64 + threadIdx.x];
    limit -= 1;
  }
  out[id] = sum;
}
