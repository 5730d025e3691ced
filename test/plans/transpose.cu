// with: affine

__device__ __noinline__ int column() { return threadIdx.x; }

__global__ void along_y(int *out) { out[blockIdx.x * 1024 + threadIdx.x * 16 + threadIdx.y] = 1; }

// The threads along x are neighbours already.
__global__ void no_along_x(int *out) { out[blockIdx.x * 1024 + threadIdx.y * 16 + threadIdx.x] = 1; }

// Warps run along x.
__global__ void no_warps(int *out) {
  out[blockIdx.x * 1024 + threadIdx.x * 16 + threadIdx.y] = __ballot_sync(~0u, threadIdx.x & 1);
}

// The callee would read threadIdx as the launch has it.
__global__ void no_callee_asks(int *out) { out[blockIdx.x * 1024 + threadIdx.x * 16 + threadIdx.y] = column(); }

void launch(int *out) {
  along_y<<<1, dim3(32, 8)>>>(out);
  no_along_x<<<1, dim3(16, 8)>>>(out);
  no_warps<<<1, dim3(32, 8)>>>(out);
  no_callee_asks<<<1, dim3(32, 8)>>>(out);
}
