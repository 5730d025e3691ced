__global__ void reused(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = n;
  out[id] = i;
  i = id;
  out[i] += 1;
}

// The value is read after the body that sets it.
__global__ void no_live_afterwards(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = n;
  if (threadIdx.x < 5) i = 2;
  out[id] = i;
}

// A pointer still leads to the old variable.
__global__ void no_address_kept(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = 1;
  int *p = &i;
  i = 2;
  out[id] = *p;
}
