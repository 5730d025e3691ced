// findings: stream-race
// checked output: differs
// Which calls wait for a running kernel, and which calls in the null stream order other streams.
#include "scenario.h"

#include <cstdlib>

__device__ int variable;

/// Ends when the host opens the gate, or else after a fifth of a second.
__global__ void held(volatile int *gate, volatile int *done) {
  for (int i = 0; i < 200 && *gate == 0; ++i)
    __nanosleep(1000000);
  *done = 1;
}
__global__ void copyFlag(int *to, const int *from) { *to = *from; }

const cudaMemLocation kDevice = {cudaMemLocationTypeDevice, 0};
const cudaChannelFormatDesc kFormat = {32, 0, 0, 0, cudaChannelFormatKindFloat};
int *flags, *device, *pinned, *managed, *pageable;
cudaStream_t first, second;

void startHeldKernel(cudaStream_t stream) {
  cudaDeviceSynchronize();
  flags[0] = flags[1] = 0;
  held<<<1, 1, 0, stream>>>(flags, flags + 1);
}

void finishHeldKernel() {
  flags[0] = 1;
  cudaDeviceSynchronize();
}

/// Shows whether the call returns only after a kernel that is running in the stream.
#define WAITS(stream, ...)                                                                         \
  do {                                                                                             \
    startHeldKernel(stream);                                                                       \
    const int status = (__VA_ARGS__);                                                              \
    printf("%s %s: %d\n", ((volatile int *)flags)[1] ? "waits  " : "returns", #__VA_ARGS__,        \
           status);                                                                                \
    finishHeldKernel();                                                                            \
  } while (false)

/// Shows whether later work in one blocking stream follows earlier work in another.
#define JOINS(...)                                                                                 \
  do {                                                                                             \
    startHeldKernel(first);                                                                        \
    const int status = (__VA_ARGS__);                                                              \
    copyFlag<<<1, 1, 0, second>>>(pinned, flags + 1);                                              \
    cudaStreamSynchronize(second);                                                                 \
    printf("%s %s: %d\n", *pinned ? "joins  " : "parts  ", #__VA_ARGS__, status);                  \
    finishHeldKernel();                                                                            \
  } while (false)

void copies() {
  WAITS(0, cudaMemcpy(device, pageable, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpy(device, pinned, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpy(device, device + 1, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpy(managed, device, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpy(device, managed, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpy(pageable, pageable + 1, 4, cudaMemcpyHostToHost));
  WAITS(0, cudaMemcpy(pageable, device, 0, cudaMemcpyDefault));
  WAITS(0, cudaMemcpyPeer(device, 0, device + 1, 0, 4));
  WAITS(0, cudaMemcpyToSymbol(variable, pageable, 4));
  WAITS(0, cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpyAsync(pageable, device, 0, cudaMemcpyDefault));
  WAITS(0, cudaMemcpyAsync(device, pageable, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpyAsync(managed, pageable, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemcpyAsync(pinned, pinned + 1, 4, cudaMemcpyDefault));
  WAITS(0, cudaMemset(device, 0, 4));
  WAITS(0, cudaMemset(pinned, 0, 4));
  WAITS(0, cudaMemset(managed, 0, 4));
  WAITS(0, cudaMemsetAsync(pinned, 0, 4));
}

void allocations() {
  const cudaStream_t apart = newStream();
  void *memory;
  cudaArray_t array;
  WAITS(apart, cudaFree(nullptr));
  WAITS(apart, cudaMalloc(&memory, 64));
  WAITS(apart, cudaFree(memory));
  WAITS(apart, cudaMallocHost(&memory, 64));
  WAITS(apart, cudaFreeHost(memory));
  WAITS(apart, cudaHostRegister(pageable, 64, 0));
  WAITS(apart, cudaHostUnregister(pageable));
  WAITS(apart, cudaMallocArray(&array, &kFormat, 4, 4));
  WAITS(apart, cudaFreeArray(array));
  WAITS(apart, cudaMallocAsync(&memory, 64, first));
  WAITS(apart, cudaFree(memory));
  cudaMalloc(&memory, 64);
  WAITS(apart, cudaFreeAsync(memory, apart));
  WAITS(apart, cudaMemcpyPeer(device, 0, device + 1, 0, 4));
  WAITS(apart, cudaStreamDestroy(apart));
}

void nullStream() {
  const cudaEvent_t unrecorded = newEvent(), recorded = newEvent();
  cudaGraph_t graph;
  cudaGraphExec_t empty;
  void *memory;
  cudaEventRecord(recorded, second);
  cudaGraphCreate(&graph, 0);
  cudaGraphInstantiate(&empty, graph, 0);
  JOINS(cudaSuccess);
  JOINS(cudaStreamWaitEvent(0, recorded));
  JOINS(cudaStreamWaitEvent(0, unrecorded));
  JOINS(cudaEventRecord(recorded, 0));
  JOINS(cudaStreamQuery(0));
  JOINS(cudaMemPrefetchAsync(managed, 4, kDevice, 0, 0));
  JOINS(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
  JOINS(cudaMallocAsync(&memory, 64, 0));
  JOINS(cudaFreeAsync(memory, 0));
  JOINS(cudaMemsetAsync(device, 0, 0, 0));
  JOINS(cudaMemcpyAsync(device, pinned, 0, cudaMemcpyDefault, 0));
  JOINS(cudaGraphUpload(empty, 0));
  JOINS(cudaGraphLaunch(empty, 0));
  WAITS(0, cudaStreamQuery(first));
  WAITS(first, cudaStreamQuery(0));
  WAITS(first, cudaStreamSynchronize(0));
}

int main() {
  device = newInts();
  pageable = static_cast<int *>(calloc(1024, sizeof(int)));
  cudaMallocHost(&flags, 64);
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  first = newStream(cudaStreamDefault);
  second = newStream(cudaStreamDefault);
  // A GPU loads code on its first use, and waits for the device to do so.
  copyFlag<<<1, 1>>>(pinned, device);
  cudaMemcpyToSymbol(variable, pageable, 4);
  copies();
  allocations();
  nullStream();
}
