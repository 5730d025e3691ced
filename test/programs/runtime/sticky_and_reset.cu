// findings: out-of-bounds use-after-free failed-kernel
// cudaDeviceReset gives a fresh device. After a fault, calls that need the device keep failing.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int seeded = 7, blank;
__global__ void change() { seeded++, blank++; }
__global__ void store(int *target) { *target = 1; }

void showVariables() {
  int first, second;
  cudaMemcpyFromSymbol(&first, seeded, sizeof first);
  cudaMemcpyFromSymbol(&second, blank, sizeof second);
  printf("variables %d %d\n", first, second);
}

int main() {
  int *memory, number;
  cudaMalloc(&memory, 4);
  change<<<1, 1>>>();
  showVariables();
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(memory));
  showVariables();
  cudaGetLastError();

  cudaStream_t stream;
  cudaEvent_t event;
  cudaDeviceProp properties;
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaMalloc(&memory, 4);
  store<<<1, 1, 0, stream>>>(nullptr);
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaEventRecord(event));
  SHOW(cudaEventQuery(event));
  SHOW(cudaStreamDestroy(stream));
  SHOW(cudaFree(memory));
  SHOW(cudaFree(nullptr));
  cudaGetLastError();
  change<<<1, 1>>>();
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceReset());
}
