__global__ void copies_and_flags(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  int unused = t * 3;
  bool inside = t < n;
  if (inside) out[id] = t;
}

__global__ void pointer_to_local(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = 1;
  int *p = &x;
  *p += 2;
  out[id] = x;
}

// The original changes while the copy is still needed.
__global__ void no_copy_of_changing(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = out[id];
  int old = x;
  x += 1;
  out[id] = old * x;
}

// The flag was read from memory that has changed since.
__global__ void no_flag_from_memory(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  bool positive = out[id] > 0;
  out[id] = 0;
  if (positive) out[id] = 7;
}
