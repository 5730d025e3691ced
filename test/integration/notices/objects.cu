// Memory from `new` in device code is device memory, and the host may pass it on.
__global__ void make(int **out) { *out = new int(1); }
__global__ void discard(int *object) { delete object; }

int main() {
  int **slot;
  cudaMallocManaged(&slot, sizeof *slot);
  make<<<1, 1>>>(slot);
  cudaDeviceSynchronize();
  discard<<<1, 1>>>(*slot);
  return cudaDeviceSynchronize();
}
