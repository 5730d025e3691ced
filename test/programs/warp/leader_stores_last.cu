// findings: shared-race
// When all lanes of a warp store and then a few store to some of the same places, the later store
// holds. CUDA does not promise that without __syncwarp, but a GPU does it and programs rely on it.
__device__ void publish(int value, int *values, int2 *header) {
  int sum = value;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  values[threadIdx.x] = value;
  if (threadIdx.x == 0) *header = make_int2(sum, 16);
}

__managed__ int2 result;

__global__ void gather() {
  __shared__ __align__(8) int words[32];
  int2 *header = reinterpret_cast<int2 *>(words + 16);
  publish(threadIdx.x < 16 ? threadIdx.x : 0, words, header);
  __syncthreads();
  if (threadIdx.x == 0) result = *header;
}

int main() {
  gather<<<1, 32>>>();
  return cudaDeviceSynchronize() != cudaSuccess || result.x != 120 || result.y != 16;
}
