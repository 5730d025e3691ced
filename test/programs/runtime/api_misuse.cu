// findings: out-of-bounds use-after-free
// The status that each misuse of memory, streams, events, pools and arrays gets.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int variable[4];
char host[4096], other[4096];

void memory(char *device, char *pinned, char *managed) {
  void *p = host;
  SHOW(cudaMalloc(&p, 0));
  printf("null %d\n", p == nullptr);
  SHOW(cudaMallocManaged(&p, 0));
  SHOW(cudaMallocManaged(&p, 8, 0));
  SHOW(cudaMalloc(nullptr, 8));
  SHOW(cudaHostAlloc(&p, 8, 64));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostGetDevicePointer(&p, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 100, 0));
  SHOW(cudaHostRegister(host + 50, 100, 0));
  SHOW(cudaHostUnregister(host + 1));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(pinned, 100, 0));
  cudaPointerAttributes a;
  for (char *pointer : {host, device, pinned, managed}) {
    cudaPointerGetAttributes(&a, pointer);
    printf("type %d device %d on device %d on host %d\n", a.type, a.device,
           a.devicePointer == pointer, a.hostPointer == pointer);
  }
  unsigned flags;
  cudaHostGetFlags(&flags, pinned);
  printf("host flags %u\n", flags);
  size_t pitch;
  cudaMallocPitch(&p, &pitch, 100, 3);
  printf("pitch %zu\n", pitch);
  cudaFree(p);
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 99};
  SHOW(cudaMemPrefetchAsync(managed, 100, gpu, 0));
  SHOW(cudaMemPrefetchAsync(managed, 100, absent, 0));
  SHOW(cudaMemPrefetchAsync(managed, 0, gpu, 0));
  SHOW(cudaMemPrefetchAsync(managed, 104, gpu, 0));
  SHOW(cudaMemPrefetchAsync(device, 100, gpu, 0));
  SHOW(cudaMemAdvise(device, 100, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
}

void copies(char *device, char *pinned, char *managed) {
  SHOW(cudaMemcpy(device, host, 101, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 1, 100, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, device, 101, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(managed, host, 101, cudaMemcpyDefault));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, other, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, other, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, other, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(pinned, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pinned, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 4, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 50, host, 8, 8, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 101));
  SHOW(cudaMemset(host, 0, 8));
  SHOW(cudaMemset(pinned, 0, 8));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(variable, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, variable, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(variable[1], host, 4));
  SHOW(cudaMemcpyToSymbol("variable", host, 4));
  SHOW(cudaMemcpyToSymbol(host, host, 0));
  SHOW(cudaMemcpyPeer(device, 0, device + 8, 99, 8));
}

void devicesAndStreams() {
  int number;
  size_t size;
  unsigned flags;
  cudaStream_t stream;
  cudaEvent_t event;
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, -1));
  SHOW(cudaDeviceGetLimit(&size, cudaLimit(77)));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  cudaGetDeviceFlags(&flags);
  printf("device flags %u\n", flags);
  for (cudaLimit limit :
       {cudaLimitStackSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimePendingLaunchCount}) {
    cudaDeviceGetLimit(&size, limit);
    printf("limit %d: %zu\n", limit, size);
  }
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaStreamCreateWithPriority(&stream, 0, -100));
  cudaStreamGetPriority(stream, &number);
  printf("priority %d\n", number);
  SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  SHOW(cudaStreamWaitEvent(stream, nullptr));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  cudaError_t inside;
  cudaLaunchHostFunc(
      stream, [](void *status) { *(cudaError_t *)status = cudaDeviceSynchronize(); }, &inside);
  cudaStreamSynchronize(stream);
  SHOW(inside);
  cudaStreamDestroy(stream);
}

void pools() {
  cudaMemPool_t pool;
  void *p, *q;
  unsigned long long used, high;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  SHOW(cudaMemPoolDestroy(pool));
  cudaMallocAsync(&p, 4096, 0);
  cudaMallocAsync(&q, 8192, 0);
  cudaFreeAsync(p, 0);
  cudaDeviceSynchronize();
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &high);
  printf("used %llu high %llu\n", used, high);
  SHOW(cudaFreeAsync(host, 0));
  SHOW(cudaFreeAsync(q, 0));
  SHOW(cudaMallocAsync(&p, size_t(1) << 50, 0));
  cudaMalloc(&p, 8);
  SHOW(cudaFreeAsync(p, 0));
}

void arrays(char *device) {
  cudaArray_t array, spare;
  cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>(),
                        three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  SHOW(cudaMallocArray(&spare, &three, 4, 4));
  SHOW(cudaMallocArray(&spare, &ints, 0, 4));
  SHOW(cudaMallocArray(&spare, &ints, 1 << 20, 4));
  SHOW(cudaMalloc3DArray(&spare, &ints, {4, 0, 4}));
  SHOW(cudaMalloc3DArray(&spare, &ints, {4, 5, 6}, cudaArrayCubemap));
  cudaMallocArray(&array, &ints, 4, 4);
  SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 1, host, 16, 16, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, cudaMemcpyDeviceToHost));

  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaResourceDesc resource = {};
  cudaTextureDesc plain = {}, filtered = {}, normalised = {};
  filtered.filterMode = cudaFilterModeLinear;
  normalised.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.array.array = array;
  SHOW(cudaCreateTextureObject(&texture, &resource, &filtered, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, &normalised, nullptr));
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device + 4, ints, 16};
  SHOW(cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  resource.res.linear = {device, ints, 4096};
  SHOW(cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.linear = {device, cudaCreateChannelDesc<float>(), 16};
  SHOW(cudaCreateTextureObject(&texture, &resource, &normalised, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, &filtered, nullptr));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {device, ints, 2, 2, 8};
  SHOW(cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaFreeArray(nullptr));
}

int main() {
  char *device, *pinned, *managed;
  cudaMalloc(&device, 100);
  cudaMallocHost(&pinned, 100);
  cudaMallocManaged(&managed, 100);
  memory(device, pinned, managed);
  copies(device, pinned, managed);
  devicesAndStreams();
  pools();
  arrays(device);
}
