__global__ void rows(int *out) { out[blockIdx.x * 1024 + threadIdx.y * blockDim.x + threadIdx.x] = 1; }

__global__ void warps(int *out) { out[blockIdx.x * 1024 + threadIdx.x] = __ballot_sync(~0u, threadIdx.x & 1); }

// Its rows are not whole warps, so tx must count through the block.
__global__ void flat(int *out) {
  out[blockIdx.x * 1024 + threadIdx.y * 16 + threadIdx.x] = __ballot_sync(~0u, threadIdx.x & 1);
}

void launch(int *out) { flat<<<1, dim3(16, 4)>>>(out); }
