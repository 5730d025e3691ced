// within: levels

__global__ void global_index(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[2 * i] = 1;
}

// The lanes do not differ at all.
__global__ void no_uniform(const int *in, int *out) {
  int i = in[0] * in[1];
  atomicAdd(out, i);
}
