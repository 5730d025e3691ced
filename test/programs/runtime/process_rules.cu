// findings: stream-race unfinished-kernel
// flags: -lcuda --default-stream per-thread
// Work at the end of a process, calls inside callbacks, and the driver API's per-thread stream.
#include "scenario.h"

#include <cuda.h>

#include <cstdlib>

__global__ void store(int *to, int value) { *to = value; }
__global__ void say() { printf("  from the device\n"); }
__global__ void nothing() {}

int *pinned;

SCENARIO("what a finished kernel printed comes out at exit") {
  say<<<1, 1>>>();
  usleep(1000000);
  exit(0);
}

SCENARIO("work goes on through the exit handlers") {
  cudaMallocHost(&pinned, sizeof(int));
  *pinned = 0;
  atexit([] {
    while (*(volatile int *)pinned == 0)
      usleep(1000);
    SHOW(*pinned);
  });
  store<<<1, 1>>>(pinned, 42);
  exit(0);
}

SCENARIO("a launch inside a callback is refused") {
  static int status;
  const auto callback = [](cudaStream_t, cudaError_t, void *) {
    nothing<<<1, 1>>>();
    status = cudaGetLastError();
  };
  cudaStreamAddCallback(newStream(), callback, nullptr, 0);
  cudaDeviceSynchronize();
  SHOW(status);
  SHOW(cudaGetLastError());
}

SCENARIO("the driver's null stream is the thread's own") {
  int *device = newInts();
  cudaGraph_t graph;
  size_t nodes = 0;
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cuMemsetD32Async(CUdeviceptr(device), 7, 1, nullptr));
  SHOW(cuMemcpyDtoDAsync(CUdeviceptr(device + 1), CUdeviceptr(device), 4, nullptr));
  SHOW(cudaStreamEndCapture(nullptr, &graph));
  SHOW((cudaGraphGetNodes(graph, nullptr, &nodes), nodes));
}

int main() { runScenarios(); }
