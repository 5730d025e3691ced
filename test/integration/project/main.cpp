// Plain C++ that calls the runtime API.
#include <cuda_runtime.h>
#include <kernels.h>
#include <stdio.h>

int main() {
  int value = 10, *device = nullptr;
  cudaMalloc(&device, sizeof value);
  cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
  transform(device);
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  printf("result %d\n", value);
  return cudaFree(device);
}
