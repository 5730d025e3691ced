// Memory from `new` in device code is device memory, and the host may pass it on.
__global__ void make(int **out) { *out = new int(1); }
__global__ void discard(int *object) { delete object; }

__global__ void ignore(int *) {}

int main(int count, char **) {
  int onStack = 0;
  if (count > 1)
    ignore<<<1, 1>>>(new int);
  int **slot;
  cudaMallocManaged(&slot, sizeof *slot);
  make<<<1, 1>>>(slot);
  cudaDeviceSynchronize();
  discard<<<1, 1>>>(*slot);
  if (count > 1)
    ignore<<<1, 1>>>(&onStack);
  return cudaDeviceSynchronize();
}
