// with: simplify,split-variables,affine
// uninterpreted: append,strided,limit_first,triangle,one_arm,no_float,no_own_counter,no_loaded_address,no_uneven_loop,no_other_arm_waits,no_other_lanes_wait,no_waits,no_large_locals
// The order of the places is not fixed, which counts as a race.
__global__ void append(const int *in, int *count, int *out) {
  int x = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (x > 9) out[atomicAdd(count, 1)] = x;
}

__global__ void strided(const int *in, unsigned *count, int *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = atomicAdd(count + 1, in[i]);
}

__global__ void limit_first(int *count, int *out, int n) {
  for (int i = threadIdx.x; n > i; i += blockDim.x) out[i] = atomicAdd(count, 1);
}

__global__ void triangle(int *count, int *out) {
  for (int j = 0; j < threadIdx.x; ++j) out[atomicAdd(count, 1)] = j;
}

// Only one arm of a divergent branch may get barriers.
__global__ void one_arm(int *count, int *out) {
  if (threadIdx.x % 3) out[threadIdx.x] = atomicAdd(count, 1);
  else out[threadIdx.x] = atomicAdd(count + 1, 1);
}

// The sum of the amounts would be rounded.
__global__ void no_float(float *sum, float *out) { out[threadIdx.x] = atomicAdd(sum, 1.0f); }

__global__ void no_own_counter(int *counts, int *out) {
  out[threadIdx.x] = atomicAdd(counts + threadIdx.x % 4, 1);
}

__global__ void no_loaded_address(const int *lists, int *counts, int *out) {
  out[threadIdx.x] = atomicAdd(counts + lists[blockIdx.x], 1);
}

__global__ void no_unused(int *count) { atomicAdd(count, 1); }

__global__ void no_one_thread(int *count, int *out) {
  if (threadIdx.x == 0 && blockIdx.x == 0) *out = atomicAdd(count, 1);
}

__global__ void no_uneven_loop(const int *in, int *count, int *out) {
  for (int i = 0; i < in[threadIdx.x]; ++i) out[atomicAdd(count, 1)] = i;
}

__global__ void no_other_arm_waits(const int *in, int *count, int *out) {
  if (in[threadIdx.x] > 9) __syncthreads();
  else out[atomicAdd(count, 1)] = 1;
}

__global__ void no_other_lanes_wait(const int *in, int *count, int *out) {
  if (in[threadIdx.x] > 9) __syncwarp();
  else out[atomicAdd(count, 1)] = 1;
}

__global__ void no_waits(volatile int *flag, int *count, int *out) {
  out[threadIdx.x] = atomicAdd(count, 1);
  __syncthreads();
  while (*flag > 99) {}
}

__global__ void no_large_locals(const int *in, int *count, int *out) {
  int own[512];
  for (int i = 0; i < 512; ++i) own[i] = i;
  out[atomicAdd(count, 1)] = own[in[threadIdx.x]];
}
