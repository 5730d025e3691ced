// with: affine
// emitted: (int kept = )?kept_all\[tx\].*

// The first loop only puts the value back, and the second only takes it.
__global__ void across_a_barrier(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int kept = data[id];
  __syncthreads();
  data[id ^ 1] = kept;
}
