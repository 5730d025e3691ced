// flags: -rdc=true
// Device code queues kernels, fills and copies, in streams of its own and at the tail.
#include <cassert>

__device__ int cells[64], copy[64], links, sum;

__global__ void addUp(int *data, int amount) { data[threadIdx.x] += amount; }

__global__ void chain(int left) {
  links++;
  if (left > 1)
    chain<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

__global__ void countThreads() { atomicAdd(&sum, 1); }

// Each lane waits for the others between its <<<...>>> and its launch.
__device__ int afterOtherLanes(int value) {
  __syncwarp();
  return value;
}
__global__ void expectSize(int size) {
  assert(blockDim.x == size);
  atomicAdd(&sum, 1);
}
__global__ void launchFromEveryLane() {
  expectSize<<<1, threadIdx.x + 1>>>(afterOtherLanes(threadIdx.x + 1));
}

__global__ void check() {
  assert(copy[63] == 0x01010101 + 5 && cells[0] == copy[0] + 1);
  assert(links == 2000 && sum == 32 * 33 / 2);
}

__global__ void root() {
  check<<<1, 1, 0, cudaStreamTailLaunch>>>();
  cudaStream_t stream;
  assert(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  assert(cudaMemsetAsync(cells, 1, sizeof cells, stream) == cudaSuccess);
  addUp<<<1, 64, 0, stream>>>(cells, 5);
  assert(cudaMemcpyAsync(copy, cells, sizeof cells, cudaMemcpyDeviceToDevice, stream) ==
         cudaSuccess);
  addUp<<<1, 64, 0, stream>>>(cells, 1);
  assert(cudaStreamDestroy(stream) == cudaSuccess);
  chain<<<1, 1>>>(2000);
  launchFromEveryLane<<<1, 32>>>();

  countThreads<<<1, 2048>>>();
  assert(cudaGetLastError() == cudaErrorInvalidConfiguration);
  int *scratch;
  assert(cudaMalloc((void **)&scratch, 16) == cudaSuccess && cudaFree(scratch) == cudaSuccess);
}

int main() {
  root<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
