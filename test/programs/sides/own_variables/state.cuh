// Each file that includes this has its own copies.
namespace state {
__constant__ int table[2], *spare;
}
__device__ struct Counter {
  int value;
} counter = {1};

static __global__ void add(int *out) { *out = state::table[1] + counter.value++; }

/// Stores `entry` unless it is 0, and returns what the kernel then computes.
static int storeAndAdd(int entry) {
  if (entry != 0)
    cudaMemcpyToSymbol(state::table, &entry, sizeof entry, sizeof(int));
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  add<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  const int result = *out;
  cudaFree(out);
  return result;
}
