// The runtime when the system is short of something. A failure is an assertion's.
#undef NDEBUG
#include <cassert>
#include <cerrno>
#include <cooperative_groups.h>
#include <dlfcn.h>
#include <fstream>
#include <pthread.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#define OK(call) assert((call) == cudaSuccess)

std::atomic<int> threadsLeft = 1 << 20;

/// Stands in for a limit on processes, which would not bind a test that runs as root.
extern "C" __attribute__((visibility("default"))) int
pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument) noexcept {
  struct Start {
    void *(*body)(void *);
    void *argument;
  };
  if (--threadsLeft < 0)
    return ++threadsLeft, EAGAIN;
  const auto create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  const auto run = [](void *start) {
    void *result = static_cast<Start *>(start)->body(static_cast<Start *>(start)->argument);
    delete static_cast<Start *>(start);
    ++threadsLeft;
    return result;
  };
  return create(thread, attributes, run, new Start{body, argument});
}

__global__ void count(int *total) { atomicAdd(total, 1); }

__global__ void meet(int *total) {
  atomicAdd(total, 1);
  cooperative_groups::this_grid().sync();
  assert(*total == gridDim.x * blockDim.x);
}

__device__ int dig(int depth) {
  volatile int frame[1000];
  frame[0] = frame[999] = depth;
  __syncthreads();
  return depth == 0 ? 0 : dig(depth - 1) + frame[0] - frame[999];
}
__global__ void deep(int *total) { atomicAdd(total, dig(60)); }

void fewThreads() {
  int *total;
  char *large;
  cudaStream_t streams[4];
  OK(cudaMallocManaged(&total, 2 * sizeof(int)));
  OK(cudaMalloc(&large, 8 << 20));
  for (cudaStream_t &stream : streams) {
    OK(cudaStreamCreate(&stream));
    count<<<100, 100, 0, stream>>>(total);
    OK(cudaMemsetAsync(large, 1, 8 << 20, stream));
    OK(cudaLaunchHostFunc(stream, [](void *calls) { __sync_fetch_and_add((int *)calls, 1); }, total + 1));
  }
  while (cudaStreamQuery(streams[3]) == cudaErrorNotReady) {
  }
  OK(cudaDeviceSynchronize());
  assert(total[0] == 40000 && total[1] == 4);
}

long residentMebibytes() {
  long size, resident;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE) >> 20;
}

void stacks() {
  int *total;
  OK(cudaMallocManaged(&total, sizeof(int)));
  deep<<<2, 1024>>>(total);
  OK(cudaDeviceSynchronize());
  assert(residentMebibytes() < 100);
  // Stacks that are used again and again are kept, but not for long.
  for (int round = 0; round < 3; ++round) {
    void *arguments[] = {&total};
    OK(cudaMemset(total, 0, sizeof(int)));
    OK(cudaLaunchCooperativeKernel(meet, 160, 256, arguments));
  }
  OK(cudaDeviceSynchronize());
  for (int tries = 0; residentMebibytes() >= 100; ++tries) {
    assert(tries < 300);
    usleep(100000);
  }
}

void forks() {
  int *total, status;
  OK(cudaMallocManaged(&total, sizeof(int)));
  for (int round = 0; round < 20; ++round) {
    count<<<100, 100>>>(total);
    if (fork() == 0)
      exit(cudaDeviceSynchronize());
    wait(&status);
    assert(WIFEXITED(status) && WEXITSTATUS(status) == cudaErrorInitializationError);
  }
  OK(cudaDeviceSynchronize());
  assert(*total == 200000);
}

int main(int, char **arguments) {
  const std::string what = arguments[1];
  if (what == "stacks")
    stacks();
  else if (what == "forks")
    forks();
  else
    threadsLeft = std::stoi(what), fewThreads();
}
