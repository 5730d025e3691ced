// Makes the mistake that its first argument names. With a second argument it also reads the status.
// A comment that starts with @ marks a line for notices.sh.
#undef NDEBUG
#include <cassert>
#include <csignal>
#include <cublas_v2.h>
#include <cuda.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__device__ int variable[4];
__device__ int twice(int x) { return 2 * x; }
__device__ int (*function)(int) = twice;

__global__ void fill(int *out) { out[0] = 7; }
__global__ void ignore(const void *, int *) {}
__global__ void allocate(int **out) { *out = static_cast<int *>(malloc(16)); }
__global__ void name(const char **out) { *out = "text"; }
__global__ void forever(volatile int *started) {
  printf("so far so good\n");
  for (*started = 1; *started;)
    __nanosleep(100000);
}

int *device, *started, host[16];

template <class T> void copyBack(T *to, const T *from) {
  cudaMemcpy(to, from, sizeof(T), cudaMemcpyHostToDevice); // @reversed
}

#define CHECK(call) call
#define RELEASE(pointer) do { cudaFree(pointer); } while (0)
#define REQUIRE_FAILURE(call) assert((call) != cudaSuccess)

__host__ __device__ void release(int *pointer) {
  cudaFree(pointer); // @both
}

void startForever() {
  cudaMallocManaged(&started, sizeof(int));
  forever<<<1, 1>>>(started); // @forever
  while (*(volatile int *)started == 0)
    usleep(1000);
}

void beRefused(const std::string &how) {
  int *none = nullptr;
  if (how == "threads" || how == "abort" || how == "crash")
    for (int i = 0; i < 3; ++i)
      fill<<<1, 2048>>>(device); // @threads
  if (how == "swapped")
    fill<<<256, 4096>>>(device); // @swapped
  if (how == "zero")
    fill<<<100 / 256, 256>>>(device); // @zero
  if (how == "shared")
    fill<<<1, 1, 65536>>>(device); // @shared
  if (how == "reversed")
    copyBack(host, device);
  if (how == "address")
    cudaMalloc((void **)none, 64); // @address
  if (how == "long")
    cudaMemcpy(device, host, // @long
               4000, cudaMemcpyHostToDevice);
  if (how == "argument")
    CHECK(cudaFree(host)); // @argument
  if (how == "macro")
    RELEASE(host); // @macro
  if (how == "arm")
    host ? cudaFree(host) : cudaSuccess; // @arm
  if (how == "both")
    release(host);
  if (how == "library")
    cublasSscal(nullptr, 0, nullptr, nullptr, 1); // @library
  if (how == "thread")
    std::thread([] { cudaFree(host); }).join(); // @thread
  if (how == "driver")
    cuMemFree(CUdeviceptr(device + 1)); // @driver
}

/// None of this deserves a word.
void beCorrect() {
  int *managed, *pinned, *onHeap, *symbol, *unset = (int *)0x1234;
  void *code;
  cudaMallocManaged(&managed, 64);
  cudaMallocHost(&pinned, 64);
  cudaHostRegister(host, sizeof host, 0);
  allocate<<<1, 1>>>((int **)device);
  cudaMemcpy(&onHeap, device, sizeof onHeap, cudaMemcpyDeviceToHost);
  cudaGetSymbolAddress((void **)&symbol, variable);
  cudaMemcpyFromSymbol(&code, function, sizeof code);
  for (int *pointer : {managed, pinned, host, onHeap, symbol, symbol + 4, device - 100, device + 16, unset})
    ignore<<<1, 1>>>(pointer, nullptr);
  ignore<<<1, 1>>>(code, nullptr);
  name<<<1, 1>>>((const char **)device);
  cudaMemcpy(&code, device, sizeof code, cudaMemcpyDeviceToHost);
  ignore<<<1, 1>>>(code, nullptr);
  cudaStreamQuery(nullptr);
  REQUIRE_FAILURE(cudaFree(pinned));
  assert(cublasDestroy(nullptr) != CUBLAS_STATUS_SUCCESS);
  const cudaError_t status = ({ cudaFree(pinned); });
  assert(status != cudaSuccess);
  (void)cudaFree(pinned);
  cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
  const std::string how = arguments[1];
  cudaMalloc(&device, 64);
  beRefused(how);
  if (how == "correct")
    beCorrect();
  if (how == "host")
    for (int i = 0; i < 3; ++i)
      ignore<<<1, 1>>>(device, host); // @host
  if (how == "handled")
    signal(SIGINT, [](int) { _exit(7); });
  if (how == "exit" || how == "interrupt" || how == "handled") {
    startForever();
    fill<<<1, 1>>>(device); // @dropped
    return how == "exit" ? 0 : raise(SIGINT);
  }
  if (how == "slow") {
    startForever();
    sleep(5);
    *started = 0;
  }
  if (how == "fork") {
    fill<<<0, 1>>>(device); // @fork
    if (fork() == 0)
      return 0;
    wait(nullptr);
  }
  cudaDeviceSynchronize();
  if (count > 2)
    cudaGetLastError();
  assert(how != "abort");
  if (how == "crash")
    *(volatile int *)nullptr = 0;
  printf("done\n");
}
