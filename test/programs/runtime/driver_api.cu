// findings: use-after-free
// flags: -lcuda
// The driver API shares its memory and streams with the runtime API, but not its last error. NVTX
// and profiler calls are accepted.
#include <cstdio>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

void show(const char *what, CUresult status) {
  const char *name, *text;
  cuGetErrorName(status, &name);
  cuGetErrorString(status, &text);
  printf("%s: %s, %s\n", what, name, text);
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

__global__ void twice(unsigned *values) { values[threadIdx.x] *= 2; }

int main() {
  CUdevice device;
  CUcontext context, current;
  int warp;
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(&device, 0));
  cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
  SHOW(cuCtxCreate(&context, nullptr, 0, device));
  cuCtxGetCurrent(&current);
  printf("warp %d, current %d\n", warp, current == context);
  printf("profiler %d\n", cudaProfilerStart());
  nvtxRangePushA("work");

  CUdeviceptr memory, start;
  CUstream stream;
  size_t bytes;
  unsigned values[4] = {1, 2, 3, 4};
  SHOW(cuMemAlloc(&memory, 0));
  SHOW(cuMemAlloc(&memory, size_t(1) << 50));
  SHOW(cuMemAlloc(&memory, sizeof values));
  cuMemGetAddressRange(&start, &bytes, memory + 5);
  printf("range %d %zu\n", start == memory, bytes);
  cuStreamCreate(&stream, CU_STREAM_DEFAULT);
  cuMemcpyHtoD(memory, values, sizeof values);
  SHOW(cuMemsetD32(memory + 1, 0, 1));
  cuMemsetD32Async(memory + 4, 1000, 1, stream);
  cuMemsetD16Async(memory + 8, 1, 2, stream);
  twice<<<1, 4, 0, stream>>>((unsigned *)memory);
  cuMemcpyDtoH(values, memory, sizeof values);
  printf("%u %u %u %u\n", values[0], values[1], values[2], values[3]);
  SHOW(cuMemFree(memory + 4));
  printf("last error %s\n", cudaGetErrorName(cudaGetLastError()));

  nvtxRangePop();
  printf("profiler %d\n", cudaProfilerStop());
  SHOW(cuMemFree(memory));
  SHOW(cuStreamDestroy(stream));
  SHOW(cuCtxDestroy(context));
}
