// The runtime under strain. The argument picks the strain; a failure is an assertion's.
#undef NDEBUG
#include <cassert>
#include <chrono>
#include <string>
#include <sys/resource.h>
#include <thread>
#include <vector>

#include <cu2cpp/stream_work.h>

#define OK(call) assert((call) == cudaSuccess)

__constant__ int step = 1;
__global__ void count(int *counter) { *counter += step; }
__global__ void forever(volatile int *flag) {
  for (*flag = 1; *flag;) {
  }
}
__global__ void greet() { printf("hello from the device\n"); }

struct Counter {
  Counter() { OK(cudaMallocManaged(&value, sizeof *value)); }
  ~Counter() { OK(cudaFree(value)); }
  int *value;
};

rusage usage() {
  rusage result;
  getrusage(RUSAGE_SELF, &result);
  return result;
}

/// Ten times the work takes no more memory.
template <class Work> void expectFlatMemory(int rounds, Work work) {
  work(rounds / 10);
  const long before = usage().ru_maxrss;
  work(rounds);
  assert(usage().ru_maxrss - before < 4096);
}

void launches() {
  Counter counter;
  expectFlatMemory(1000000, [&](int rounds) {
    *counter.value = 0;
    for (int i = 0; i < rounds; i++)
      count<<<1, 1>>>(counter.value);
    OK(cudaDeviceSynchronize());
    assert(*counter.value == rounds);
  });
}

/// Each stream waits for the one before, which is destroyed with its work still queued.
void chainStreams(int rounds) {
  Counter counter;
  cudaEvent_t done = nullptr;
  for (int i = 0; i < rounds; i++) {
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, i % 2));
    if (done) {
      OK(cudaStreamWaitEvent(stream, done));
      OK(cudaEventDestroy(done));
    }
    count<<<1, 1, 0, stream>>>(counter.value);
    OK(cudaEventCreate(&done));
    OK(cudaEventRecord(done, stream));
    OK(cudaStreamDestroy(stream));
    if (i % 100 == 99)
      OK(cudaEventSynchronize(done));
  }
  OK(cudaEventSynchronize(done));
  OK(cudaEventDestroy(done));
  assert(*counter.value == rounds);
}

void useEverything() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int round = 0; round < 30; round++) {
    int *cell, result = round;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaMallocAsync(&cell, sizeof *cell, stream));
    OK(cudaMemcpyAsync(cell, &result, sizeof result, cudaMemcpyHostToDevice, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    count<<<1, 1, 0, stream>>>(cell);
    OK(cudaLaunchHostFunc(stream, [](void *number) { *(int *)number *= 2; }, &result));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaGraphExecDestroy(executable));
    OK(cudaGraphDestroy(graph));
    OK(cudaStreamSynchronize(stream));
    assert(result == 2 * round);
    count<<<1, 1>>>(cell);
    OK(cudaMemcpy(&result, cell, sizeof result, cudaMemcpyDeviceToHost));
    assert(result == round + 2);
    OK(cudaFreeAsync(cell, stream));
    chainStreams(5);
  }
  OK(cudaStreamDestroy(stream));
}

void threads() {
  std::vector<std::thread> all;
  for (int i = 0; i < 16; i++)
    all.emplace_back(useEverything);
  for (std::thread &thread : all)
    thread.join();
}

void exhaust() {
  std::vector<void *> blocks(1);
  while (cudaMalloc(&blocks.back(), size_t(100) << 20) == cudaSuccess)
    blocks.emplace_back();
  assert(cudaGetLastError() == cudaErrorMemoryAllocation);
  for (void *block : blocks)
    OK(cudaFree(block));
  chainStreams(3);
  printf("%zu blocks\n", blocks.size() - 1);
}

void idle() {
  chainStreams(100);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const long before = usage().ru_nvcsw;
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  assert(usage().ru_nvcsw - before < 20); // No thread of ours keeps waking.
}

void devices() {
  int count, *memory[2], canAccess, result;
  OK(cudaGetDeviceCount(&count));
  OK(cudaDeviceCanAccessPeer(&canAccess, 0, 1));
  for (int device : {0, 1}) {
    cudaPointerAttributes attributes;
    OK(cudaSetDevice(device));
    OK(cudaDeviceEnablePeerAccess(1 - device, 0));
    assert(cudaDeviceEnablePeerAccess(1 - device, 0) == cudaErrorPeerAccessAlreadyEnabled);
    OK(cudaMalloc(&memory[device], sizeof(int)));
    OK(cudaPointerGetAttributes(&attributes, memory[device]));
    assert(attributes.device == device);
    OK(cudaMemcpyToSymbol(step, &count, sizeof count));
  }
  ::count<<<1, 1>>>(memory[1]);
  OK(cudaSetDevice(0));
  OK(cudaMemcpyPeer(memory[0], 0, memory[1], 1, sizeof(int)));
  OK(cudaSetDevice(1));
  OK(cudaDeviceReset());
  OK(cudaSetDevice(0));
  OK(cudaMemcpy(&result, memory[0], sizeof result, cudaMemcpyDeviceToHost));
  printf("%d devices, access %d, result %d\n", count, canAccess, result);
}

__device__ int total = 100;
__device__ const int kRounds = 200;
__global__ void addThrough(int **stored) { ++**stored; }
__global__ void addStep() { total += step * kRounds / 200; }

/// Each device has its own variables, though all run at once.
void variables() {
  const auto totalOn = [](int device) {
    int value;
    OK(cudaSetDevice(device));
    OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
    return value;
  };
  std::vector<std::thread> all;
  for (int device : {0, 1, 2})
    all.emplace_back([device] {
      OK(cudaSetDevice(device));
      if (const int own = 10 * device)
        OK(cudaMemcpyToSymbol(step, &own, sizeof own));
      for (int i = 0; i < 200; i++) {
        addStep<<<1, 1>>>();
        if (i % 10 == 0)
          OK(cudaDeviceSynchronize());
      }
    });
  for (std::thread &thread : all)
    thread.join();
  for (int device : {0, 1, 2})
    printf("%d ", totalOn(device));
  for (int device : {1, 2}) { // The values of one are in place, and the other's are set aside.
    OK(cudaSetDevice(device));
    OK(cudaDeviceReset());
  }
  for (int device : {0, 1, 2})
    printf("%d ", totalOn(device));
  int **stored;
  OK(cudaMallocManaged(&stored, sizeof *stored));
  OK(cudaGetSymbolAddress((void **)stored, total));
  addThrough<<<1, 1>>>(stored);
  for (int device : {2, 1})
    printf("%d ", totalOn(device));
}

void leave() {
  int *flag;
  OK(cudaMallocManaged(&flag, sizeof *flag));
  greet<<<1, 1>>>();
  forever<<<1, 1>>>(flag);
  for (int i = 0; i < 1000; i++)
    count<<<1, 1>>>(flag);
  while (!*(volatile int *)flag)
    std::this_thread::yield();
}

/// Works before main, and after the runtime has stopped its threads.
struct Outside {
  Outside() { work(); }
  ~Outside() { work(); }
  static void work() {
    if (!getenv("OUTSIDE_MAIN"))
      return;
    useEverything();
    greet<<<1, 1, 0, cudaStreamPerThread>>>();
    OK(cudaStreamSynchronize(cudaStreamPerThread));
  }
} outside;

int main(int, char **argv) {
  const std::string what = argv[1];
  if (what == "launches")
    launches();
  else if (what == "streams")
    expectFlatMemory(20000, chainStreams);
  else if (what == "threads")
    threads();
  else if (what == "exhaust")
    exhaust();
  else if (what == "idle")
    idle();
  else if (what == "devices")
    devices();
  else if (what == "variables")
    variables();
  else if (what == "leave")
    leave();
  else
    printf("%d workers\n", cu2cpp::workerThreads());
}
