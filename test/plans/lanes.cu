// with: affine,hoist
// uninterpreted: warp_synchronous

__global__ void loop_outside(const int *__restrict__ in, int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += in[k * 64 + threadIdx.x];
  out[id] = sum;
}

__global__ void cut_at_shuffle(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  data[id] = __shfl_xor_sync(~0u, data[id], 1);
}

// This is a race, but on a GPU all the lanes load before any stores.
__global__ void warp_synchronous() {
  __shared__ int s[65];
  int i = threadIdx.x + 1;
  s[i] += s[i - 1];
}
