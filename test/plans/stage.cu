// with: split-variables,affine

__global__ void gathered_each_round(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += in[threadIdx.x * 9] * k;
  out[id] = sum;
}

// The store may change what is loaded.
__global__ void no_loop_writes(const int *in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) out[id * 9] += in[threadIdx.x * 9];
}

// The first round need not make the load, which might then fault.
__global__ void no_load_is_guarded(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k)
    if (k > 100) sum += in[threadIdx.x * 9];
  out[id] = sum;
}
