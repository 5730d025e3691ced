// Faults in a helper, some lines away from the kernel's first.
__device__ void store(int *to, long index) {
  to[index] = 1; // @fault
}

__global__ void wild(int *out, long index) {
  out[0] = 0;
  store(out, index);
}

int main() {
  int *out;
  cudaMalloc(&out, sizeof(int));
  wild<<<1, 1>>>(out, 1L << 44);
  cudaDeviceSynchronize();
  cudaFree(out);
}
