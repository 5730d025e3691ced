// flags: --default-stream per-thread
// Each host thread's null stream is its own: it waits for no other stream, and can be captured.
#include <atomic>
#include <cstdio>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

std::atomic<bool> released;

void CUDART_CB gate(void *) {
  while (!released)
    std::this_thread::yield();
}

__global__ void add(int *cell, int amount) { *cell += amount; }

int main() {
  int *cells, result;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMemset(cells, 0, 2 * sizeof(int));
  add<<<1, 1>>>(cells, 1);
  cudaDeviceSynchronize();

  cudaLaunchHostFunc(0, gate, nullptr);
  add<<<1, 1>>>(cells, 10);
  std::thread([&] {
    SHOW(cudaStreamQuery(0));
    add<<<1, 1>>>(cells + 1, 5);
    cudaMemcpy(&result, cells + 1, sizeof result, cudaMemcpyDeviceToHost);
    printf("the other thread got %d\n", result);
  }).join();
  SHOW(cudaStreamQuery(cudaStreamPerThread));
  released = true;

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  add<<<1, 1>>>(cells, 100);
  SHOW(cudaStreamEndCapture(0, &graph));
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, 0);
  cudaGraphLaunch(executable, cudaStreamLegacy);
  cudaMemcpy(&result, cells, sizeof result, cudaMemcpyDeviceToHost);
  printf("this thread got %d\n", result);
  cudaFree(cells);
}
