// findings: shared-race
// A block of one warp may skip __syncthreads and count on its lanes being together. CUDA does not
// promise that without __syncwarp, but a GPU does it and programs rely on it.
template <int warps> __global__ void reverseTwice(int *wrong) {
  __shared__ int first[32 * warps], second[32 * warps];
  const int self = threadIdx.x, mirror = 32 * warps - 1 - self;
  first[self] = self + warps;
  if (warps > 1) {
    __syncthreads();
  }
  second[self] = first[mirror];
  if constexpr (warps > 1) __syncthreads();
  if (second[mirror] != self + warps) atomicAdd(wrong, 1);
}

__managed__ int wrong;

int main() {
  reverseTwice<1><<<1, 32>>>(&wrong);
  reverseTwice<2><<<1, 64>>>(&wrong);
  return cudaDeviceSynchronize() != cudaSuccess || wrong != 0;
}
