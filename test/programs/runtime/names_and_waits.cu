// flags: -lcuda -w
// The host's view of a device variable's name, what a wait for a blocking stream covers, what belongs
// to a context, and the driver's fills of rows.
#include <cstdio>
#include <cuda.h>

#define SHOW(...) printf("  %s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))

__device__ int variable[2] = {1, 2}, *pointer;
__constant__ int table[2] = {5, 6};
__managed__ int managed[2];

__global__ void await(volatile int *flag) {
  while (*flag == 0) {
  }
}

void names() {
  puts("the name of a variable is host memory");
  int host[2] = {9, 9}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpyToSymbol(pointer, &device, sizeof device);
  SHOW(cudaMemcpy(variable, host, sizeof host, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, variable, sizeof variable, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyAsync((char *)&table[1] + 1, host, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(variable, 0, sizeof(int)));
  SHOW(cudaMemset(pointer, 0, sizeof(int)));
  SHOW(cudaMemcpy(variable, host, sizeof host, cudaMemcpyDefault));
  SHOW((cudaMemcpyFromSymbol(host, variable, sizeof host), host[0]));
  SHOW(cudaMemset(managed, 0, sizeof managed));
  void *address;
  cudaGetSymbolAddress(&address, variable);
  SHOW(cudaMemset(address, 0, sizeof variable));
}

void waits() {
  puts("a wait for a blocking stream leaves later work of the null stream alone");
  int *flag;
  cudaMallocHost(&flag, sizeof *flag);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  *flag = 1;
  await<<<1, 1, 0, stream>>>(flag);
  cudaDeviceSynchronize();
  cudaStreamSynchronize(cudaStreamPerThread);
  *flag = 0;
  await<<<1, 1>>>(flag);
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaStreamSynchronize(cudaStreamPerThread));
  SHOW(cudaStreamQuery(nullptr));
  *(volatile int *)flag = 1;
  cudaDeviceSynchronize();
}

void fills() {
  puts("fills of rows");
  int host[8];
  CUdeviceptr rows;
  cuMemAlloc(&rows, sizeof host);
  cuMemsetD8(rows, 0, sizeof host);
  SHOW(cuMemsetD2D8(rows, 8, 1, 1, 2));
  SHOW(cuMemsetD2D16(rows + 4, 8, 2, 1, 2));
  SHOW(cuMemsetD2D32Async(rows + 16, 8, 3, 1, 2, nullptr));
  SHOW(cuMemsetD2D32(rows, 6, 3, 1, 2));
  SHOW(cuMemsetD2D32(rows, 4, 3, 2, 2));
  SHOW(cuMemsetD2D16(rows + 1, 8, 3, 1, 1));
  SHOW(cuMemsetD2D8(0, 0, 0, 0, 0));
  cuMemcpyDtoH(host, rows, sizeof host);
  for (const int value : host)
    printf(" %d", value);
  puts("");
}

void contexts() {
  puts("events and addresses of variables belong to a context");
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event);
  cudaDeviceSynchronize();
  CUcontext first, second;
  cuCtxCreate(&first, nullptr, 0, 0);
  SHOW(cudaEventRecord(event));
  int value = 7;
  void *address;
  cudaMemcpyToSymbol(variable, &value, sizeof value);
  cudaGetSymbolAddress(&address, variable);
  cuCtxCreate(&second, nullptr, 0, 0);
  SHOW((cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost), value));
  SHOW((cudaMemcpyFromSymbol(&value, variable, sizeof value), value));
  cudaEvent_t later;
  cudaEventCreate(&later);
  cudaEventRecord(later);
  cudaDeviceSynchronize();
  float time;
  SHOW(cudaEventElapsedTime(&time, event, later));
  int *flag;
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocPortable);
  *flag = 0;
  await<<<1, 1>>>(flag);
  cuCtxSetCurrent(first);
  SHOW(cudaDeviceSynchronize());
  *(volatile int *)flag = 1;
  cuCtxSetCurrent(second);
  SHOW(cudaDeviceSynchronize());
  cuCtxDestroy(second), cuCtxDestroy(first);
}

int main() {
  unsigned flags;
  SHOW((cudaGetDeviceFlags(&flags), flags));
  names();
  waits();
  fills();
  contexts();
  managed[1] = 3;
  cudaDeviceReset();
  SHOW((cudaGetDeviceFlags(&flags), flags));
  cudaFree(nullptr);
  SHOW(managed[1]);
}
