// flags: -lcuda
// The status of each call in each situation that may forbid it: a row for each call, and a column
// for each situation. -1 stands for a call that is not made.
#include "scenario.h"

#include <cuda.h>
#include <sys/mman.h>

#include <cstdlib>
#include <thread>

__device__ int variable;
__global__ void nothing() {}
__global__ void fail() { __trap(); }
void hostNothing(void *) {}
void callbackNothing(cudaStream_t, cudaError_t, void *) {}

const cudaMemLocation kDevice = {cudaMemLocationTypeDevice, 0};
const cudaMemPoolProps kPoolProperties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone,
                                          kDevice};
const cudaChannelFormatDesc kFormat = {32, 0, 0, 0, cudaChannelFormatKindFloat};

/// What a call works on. Each call has its own, since some destroy theirs.
struct Objects {
  void make() {
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64);
    stream = newStream();
    event = newEvent();
    cudaMallocAsync(&pooled, 64, stream);
    cudaEventRecord(event, stream);
    cudaMallocArray(&array, &kFormat, 4, 4);
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaGraphCreate(&graph, 0);
    cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaHostRegister(registered, 64, 0);
    cuCtxGetCurrent(&context);
    cudaDeviceGetPCIBusId(text, sizeof text, 0);
    cudaDeviceSynchronize();
  }

  void *device, *pinned, *managed, *pooled;
  void *registered = aligned_alloc(4096, 4096), *pageable = aligned_alloc(4096, 4096);
  cudaStream_t stream;
  cudaEvent_t event;
  cudaArray_t array;
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  cudaTextureObject_t texture;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaMemPool_t pool;
  CUcontext context;

  // Room for answers.
  int number;
  unsigned flags;
  size_t size;
  float time;
  char text[64];
  const char *name;
  CUdeviceptr address;
  cudaDeviceProp properties;
  cudaPointerAttributes pointerAttributes;
  cudaFuncAttributes kernelAttributes;
  cudaStreamCaptureStatus captureStatus;
  cudaStreamCaptureMode mode;
  cudaFuncCache cache;
  cudaGraphExecUpdateResultInfo updateResult;
  unsigned long long wideFlags;
};

struct Call {
  const char *name;
  int (*make)(Objects &);
  /// A GPU trusts such a call's handle, so it is made only in the process that the handle is from.
  bool trustsHandle = false;
};

#define CALL(name, ...) {#name, [](Objects &o) -> int { return name(__VA_ARGS__); }}
#define ON_HANDLE(name, ...) {#name, [](Objects &o) -> int { return name(__VA_ARGS__); }, true}

const Call kCalls[] = {
    CALL(cudaGetDeviceCount, &o.number),
    CALL(cudaGetDevice, &o.number),
    CALL(cudaSetDevice, 0),
    CALL(cudaInitDevice, 0, 0, 0),
    CALL(cudaGetDeviceProperties, &o.properties, 0),
    CALL(cudaDeviceGetAttribute, &o.number, cudaDevAttrWarpSize, 0),
    CALL(cudaDeviceGetPCIBusId, o.text, 64, 0),
    CALL(cudaChooseDevice, &o.number, &o.properties),
    CALL(cudaDeviceCanAccessPeer, &o.number, 0, 0),
    CALL(cudaDriverGetVersion, &o.number),
    CALL(cudaRuntimeGetVersion, &o.number),
    CALL(cudaGetDeviceFlags, &o.flags),
    CALL(cudaSetDeviceFlags, 0),
    CALL(cudaDeviceGetLimit, &o.size, cudaLimitStackSize),
    CALL(cudaDeviceSetLimit, cudaLimitStackSize, 2048),
    CALL(cudaDeviceSetCacheConfig, cudaFuncCachePreferNone),
    CALL(cudaDeviceGetStreamPriorityRange, &o.number, &o.number),
    CALL(cudaDeviceSynchronize),
    CALL(cudaMalloc, &o.device, 64),
    {"cudaMalloc of nothing", [](Objects &o) -> int { return cudaMalloc(&o.device, 0); }},
    CALL(cudaMallocManaged, &o.device, 64),
    CALL(cudaMallocHost, &o.device, 64),
    CALL(cudaMallocArray, &o.array, &kFormat, 4, 4),
    CALL(cudaFree, o.device),
    {"cudaFree of null", [](Objects &) -> int { return cudaFree(nullptr); }},
    {"cudaFree of a pool's", [](Objects &o) -> int { return cudaFree(o.pooled); }},
    CALL(cudaFreeHost, o.pinned),
    {"cudaFreeHost of null", [](Objects &) -> int { return cudaFreeHost(nullptr); }},
    CALL(cudaFreeArray, o.array),
    CALL(cudaHostRegister, o.pageable, 64, 0),
    CALL(cudaHostUnregister, o.registered),
    CALL(cudaHostGetDevicePointer, &o.device, o.pinned, 0),
    CALL(cudaMemGetInfo, &o.size, &o.size),
    CALL(cudaPointerGetAttributes, &o.pointerAttributes, o.device),
    CALL(cudaGetSymbolAddress, &o.device, variable),
    CALL(cudaMemAdvise, o.managed, 64, cudaMemAdviseSetReadMostly, kDevice),
    CALL(cudaMemPrefetchAsync, o.managed, 64, kDevice, 0, o.stream),
    CALL(cudaStreamAttachMemAsync, o.stream, o.managed),
    ON_HANDLE(cudaMallocAsync, &o.device, 64, o.stream),
    ON_HANDLE(cudaFreeAsync, o.pooled, o.stream),
    CALL(cudaDeviceGetDefaultMemPool, &o.pool, 0),
    CALL(cudaMemPoolGetAttribute, o.pool, cudaMemPoolAttrUsedMemCurrent, &o.size),
    CALL(cudaMemPoolSetAttribute, o.pool, cudaMemPoolAttrReleaseThreshold, &o.size),
    CALL(cudaMemPoolTrimTo, o.pool, 0),
    CALL(cudaMemcpy, o.pageable, o.device, 4, cudaMemcpyDeviceToHost),
    CALL(cudaMemcpyAsync, o.pinned, o.device, 4, cudaMemcpyDeviceToHost, o.stream),
    {"cudaMemcpyAsync to pageable",
     [](Objects &o) -> int {
       return cudaMemcpyAsync(o.pageable, o.device, 4, cudaMemcpyDefault, o.stream);
     }},
    CALL(cudaMemcpyToSymbol, variable, o.pageable, 4),
    CALL(cudaMemcpyPeer, o.device, 0, o.pooled, 0, 4),
    CALL(cudaMemset, o.device, 0, 4),
    CALL(cudaMemsetAsync, o.device, 0, 4, o.stream),
    CALL(cudaCreateTextureObject, &o.texture, &o.resource, &o.sampling, nullptr),
    CALL(cudaDestroyTextureObject, o.texture),
    CALL(cudaStreamCreate, &o.stream),
    CALL(cudaStreamDestroy, o.stream),
    CALL(cudaStreamQuery, o.stream),
    CALL(cudaStreamSynchronize, o.stream),
    CALL(cudaStreamGetFlags, o.stream, &o.flags),
    CALL(cudaStreamWaitEvent, o.stream, o.event),
    CALL(cudaStreamAddCallback, o.stream, callbackNothing, nullptr, 0),
    CALL(cudaLaunchHostFunc, o.stream, hostNothing, nullptr),
    CALL(cudaEventCreate, &o.event),
    CALL(cudaEventDestroy, o.event),
    CALL(cudaEventRecord, o.event, o.stream),
    ON_HANDLE(cudaEventQuery, o.event),
    ON_HANDLE(cudaEventSynchronize, o.event),
    ON_HANDLE(cudaEventElapsedTime, &o.time, o.event, o.event),
    CALL(cudaLaunchKernel, nothing, 1, 1, nullptr, 0, o.stream),
    CALL(cudaFuncGetAttributes, &o.kernelAttributes, nothing),
    CALL(cudaFuncSetAttribute, nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64),
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, &o.number, nothing, 32, 0),
    CALL(cudaStreamIsCapturing, o.stream, &o.captureStatus),
    CALL(cudaThreadExchangeStreamCaptureMode, &o.mode),
    CALL(cudaGraphCreate, &o.graph, 0),
    CALL(cudaGraphAddEmptyNode, &o.node, o.graph, nullptr, 0),
    CALL(cudaGraphGetNodes, o.graph, nullptr, &o.size),
    CALL(cudaGraphInstantiate, &o.executable, o.graph, 0),
    CALL(cudaGraphUpload, o.executable, o.stream),
    CALL(cudaGraphLaunch, o.executable, o.stream),
    CALL(cudaGraphExecDestroy, o.executable),
    CALL(cudaGraphDestroy, o.graph),
    CALL(cudaDeviceGraphMemTrim, 0),
    CALL(cudaMallocPitch, &o.device, &o.size, 64, 2),
    CALL(cudaHostGetFlags, &o.flags, o.pinned),
    CALL(cudaGetSymbolSize, &o.size, variable),
    CALL(cudaMemcpy2D, o.pageable, 8, o.device, 8, 4, 2, cudaMemcpyDefault),
    CALL(cudaDeviceGetMemPool, &o.pool, 0),
    CALL(cudaDeviceSetMemPool, 0, o.pool),
    CALL(cudaMemPoolCreate, &o.pool, &kPoolProperties),
    CALL(cudaDeviceGetCacheConfig, &o.cache),
    CALL(cudaDeviceGetByPCIBusId, &o.number, o.text),
    CALL(cudaFuncSetCacheConfig, nothing, cudaFuncCachePreferNone),
    CALL(cudaStreamGetPriority, o.stream, &o.number),
    CALL(cudaGetTextureObjectResourceDesc, &o.resource, o.texture),
    CALL(cudaGraphClone, &o.graph, o.graph),
    CALL(cudaGraphExecUpdate, o.executable, o.graph, &o.updateResult),
    CALL(cudaGraphExecGetFlags, o.executable, &o.wideFlags),
    CALL(cudaDeviceGetGraphMemAttribute, 0, cudaGraphMemAttrUsedMemCurrent, &o.size),
    CALL(cuGetErrorName, CUDA_SUCCESS, &o.name),
    CALL(cuDriverGetVersion, &o.number),
    CALL(cuDeviceGetCount, &o.number),
    CALL(cuDeviceGetAttribute, &o.number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0),
    CALL(cuDeviceTotalMem, &o.size, 0),
    CALL(cuDevicePrimaryCtxRetain, &o.context, 0),
    CALL(cuCtxGetCurrent, &o.context),
    CALL(cuCtxSetCurrent, o.context),
    CALL(cuCtxGetDevice, &o.number),
    CALL(cuCtxGetLimit, &o.size, CU_LIMIT_STACK_SIZE),
    CALL(cuCtxSynchronize),
    CALL(cuMemGetInfo, &o.size, &o.size),
    CALL(cuMemAlloc, &o.address, 64),
    CALL(cuMemAllocHost, &o.pinned, 64),
    ON_HANDLE(cuMemAllocAsync, &o.address, 64, o.stream),
    CALL(cuMemFree, CUdeviceptr(o.device)),
    CALL(cuMemFreeHost, o.pinned),
    ON_HANDLE(cuMemFreeAsync, CUdeviceptr(o.pooled), o.stream),
    CALL(cuMemGetAddressRange, &o.address, &o.size, CUdeviceptr(o.device)),
    CALL(cuMemcpyDtoH, o.pageable, CUdeviceptr(o.device), 4),
    CALL(cuMemcpyDtoHAsync, o.pinned, CUdeviceptr(o.device), 4, o.stream),
    CALL(cuMemsetD32, CUdeviceptr(o.device), 0, 1),
    ON_HANDLE(cuMemsetD32Async, CUdeviceptr(o.device), 0, 1, o.stream),
    CALL(cuStreamCreate, &o.stream, 0),
    ON_HANDLE(cuStreamQuery, o.stream),
    ON_HANDLE(cuStreamSynchronize, o.stream),
    {"cuStreamSynchronize of null", [](Objects &) -> int { return cuStreamSynchronize(nullptr); }},
    ON_HANDLE(cuStreamWaitEvent, o.stream, o.event, 0),
    ON_HANDLE(cuStreamDestroy, o.stream),
    CALL(cuEventCreate, &o.event, 0),
    ON_HANDLE(cuEventRecord, o.event, o.stream),
    ON_HANDLE(cuEventQuery, o.event),
    ON_HANDLE(cuEventSynchronize, o.event),
    ON_HANDLE(cuEventDestroy, o.event),
    CALL(cuInit, 0),
};
constexpr int kCount = sizeof kCalls / sizeof *kCalls;

std::vector<Objects> objects(kCount);
int *column; ///< Shared with the parent process.

void makeObjects() {
  nothing<<<1, 1>>>();
  for (Objects &own : objects)
    own.make();
}

int call(int row) { return kCalls[row].make(objects[row]); }

void callAll() {
  for (int row = 0; row < kCount; ++row)
    column[row] = call(row);
}

void callWithoutOwnHandles() {
  for (int row = 0; row < kCount; ++row)
    if (!kCalls[row].trustsHandle)
      column[row] = call(row);
}

void inHostFunction() {
  makeObjects();
  cudaLaunchHostFunc(newStream(), [](void *) { callAll(); }, nullptr);
  cudaDeviceSynchronize();
}

void afterFault() {
  makeObjects();
  fail<<<1, 1>>>();
  cudaDeviceSynchronize();
  callAll();
}

void afterFork() {
  makeObjects();
  inChildProcess(callWithoutOwnHandles);
}

void withNoDevice() {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  callWithoutOwnHandles();
}

/// Another stream is capturing, in the global mode. 1000 is added if the call spoils the capture.
void besideCapture() {
  makeObjects();
  const cudaStream_t capturing = newStream();
  for (int row = 0; row < kCount; ++row) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal);
    column[row] = call(row);
    column[row] += cudaStreamEndCapture(capturing, &graph) == cudaSuccess ? 0 : 1000;
  }
}

/// The call is a thread's first. 1000 is added if it leaves the thread with a context.
void onNewThread() {
  makeObjects();
  for (int row = 0; row < kCount; ++row)
    std::thread([row] {
      CUcontext context = nullptr;
      column[row] = call(row);
      cuCtxGetCurrent(&context);
      column[row] += context ? 1000 : 0;
    }).join();
}

int main() {
  const Scenario situations[] = {{"callback", inHostFunction}, {"fault", afterFault},
                                 {"fork", afterFork},          {"no device", withNoDevice},
                                 {"capture", besideCapture},   {"thread", onNewThread}};
  std::vector<int *> columns;
  for (const Scenario &situation : situations) {
    column = static_cast<int *>(mmap(nullptr, kCount * sizeof(int), PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    std::fill_n(column, kCount, -1);
    columns.push_back(column);
    inChildProcess(situation.run);
  }
  for (const Scenario &situation : situations)
    printf("%10s", situation.title);
  for (int row = 0; row < kCount; ++row) {
    printf("\n");
    for (const int *statuses : columns)
      printf("%10d", statuses[row]);
    printf("  %s", kCalls[row].name);
  }
  printf("\n");
}
