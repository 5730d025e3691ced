__global__ void common_mask(int *out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = __ballot_sync(n > 0 ? ~0u : 1u, threadIdx.x & 1);
}

// Each half of the warp votes by itself.
__global__ void no_masks_differ(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = __ballot_sync(threadIdx.x & 16 ? 0xffff0000 : 0xffff, threadIdx.x & 1);
}
