// lowered: all
// Parameters may hide the types of the built-in variables.
__global__ void place(int *out, int dim3, int uint3) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = threadIdx.y * dim3 + threadIdx.x + uint3;
}

int main() {
  int *out = nullptr;
  cudaMallocManaged(&out, 6 * sizeof *out);
  place<<<1, dim3(3, 2)>>>(out, 10, 100);
  return cudaDeviceSynchronize() == cudaSuccess && out[0] == 100 && out[5] == 112 ? 0 : 1;
}
