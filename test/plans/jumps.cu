__global__ void early_return(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x >= n) return;
  out[id] = 1;
}

__global__ void break_needs_flag(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) {
    out[id] += k;
    if (k == threadIdx.x) break;
  }
}
