// within: lift

__device__ int triple(int x) { return 3 * x; }
__device__ int collatz(int x) { return x <= 1 ? 0 : 1 + collatz(x / 2); }

__global__ void small_callee(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = triple(threadIdx.x);
}

// A recursive function has no end to its text.
__global__ void no_recursion(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = collatz(threadIdx.x);
}
