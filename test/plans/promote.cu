__device__ __noinline__ void keep(int **slot, int *address) { *slot = address; }

__global__ void scalar_and_array(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = out[id];
  int pair[2] = {x, 1};
  out[id] = pair[x & 1];
}

// The address is stored, so a later access through any pointer may reach x.
__global__ void no_address_stored(int *out) {
  __shared__ int *slots[64];
  int x = 1;
  slots[threadIdx.x] = &x;
  *slots[threadIdx.x] = 2;
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// The callee keeps the address.
__global__ void no_address_kept_by_call(int *out) {
  __shared__ int *slots[64];
  int x = 1;
  keep(&slots[threadIdx.x], &x);
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
