// with: simplify,affine,bounds,gather-atomics
__global__ void rows(int *table, const int *ids, int n) {
  if (int(threadIdx.x) < n) atomicAdd(&table[ids[blockIdx.x] * 64 + threadIdx.x], 3);
}

// The fence keeps it from being gathered.
__global__ void one_row_not_gathered(int *sums) {
  atomicAdd(&sums[threadIdx.x], 3);
  __threadfence();
}

// The maximum takes no lock, and so neither does the run.
__global__ void beside_another_atomic(int *table, int *most) {
  atomicAdd(&table[blockIdx.x * 64 + threadIdx.x], 3);
  atomicMax(&most[threadIdx.x], 3);
}

// Cores would fight over the row, and gathering spares them that.
__global__ void no_one_row(int *sums) { atomicAdd(&sums[threadIdx.x], 3); }

__global__ void no_result_used(int *table, int *out) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id + 1024] = atomicAdd(&table[id], 3);
}

__global__ void no_gaps(int *table) { atomicAdd(&table[2 * (blockIdx.x * blockDim.x + threadIdx.x)], 3); }

__global__ void no_maximum(int *table) { atomicMax(&table[blockIdx.x * blockDim.x + threadIdx.x], 3); }

// The second would overtake the first.
__global__ void no_other_is_gathered(float *table) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&table[id / 3], 1);
  atomicAdd(&table[id], 2);
}
