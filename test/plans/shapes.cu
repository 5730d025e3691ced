// with: affine,fuse,specialise
// emitted: cu2cpp::Lowered<[a-z].*>

// Only two of its three sizes get a version.
__global__ void three_sizes(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }

// Fused blocks have no size that matters.
__global__ void no_fused(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

void launch(int *out) {
  three_sizes<<<1, 32>>>(out);
  three_sizes<<<1, 64>>>(out);
  three_sizes<<<1, 128>>>(out);
  no_fused<<<1, 64>>>(out);
}
