// with: affine,split-variables
// flags: --vectors=explicit

__global__ void rejection(unsigned *out) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, state = id, sum = 0;
  for (int sample = 0; sample < 50; ++sample) {
    do state = (state ^ state >> 7) * 1664525 + 1013904223;
    while (state >> 30 == 0);
    sum += state;
  }
  out[id] = sum;
}

// The lanes would no longer agree on the address.
__global__ void no_shared_load(const unsigned *__restrict__ in, unsigned *out) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, state = id;
  for (int sample = 0; sample < 50; ++sample) {
    do state = (state ^ state >> 7) * 1664525 + 1013904223;
    while (state >> 30 == 0);
    state += in[sample];
  }
  out[id] = state;
}

// All threads must be at the same sample there.
__global__ void no_barrier(unsigned *out) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, state = id;
  for (int sample = 0; sample < 50; ++sample) {
    do state = (state ^ state >> 7) * 1664525 + 1013904223;
    while (state >> 30 == 0);
    __syncthreads();
  }
  out[id] = state;
}
