// flags: -lcuda
// `new` in device code draws on the device's heap, and limits belong to a context.
#include "scenario.h"

#include <cuda.h>

#include <cstdint>
#include <new>

constexpr int kMebibyte = 1 << 20;

struct First {
  __device__ virtual ~First() {}
  int first = 1;
};
struct Second {
  __device__ virtual ~Second() {}
  int second = 2;
};
struct Both : First, Second {
  char bytes[kMebibyte];
  __device__ Both() {}
};
struct Element {
  __device__ Element() {}
  __device__ ~Element() { *(volatile char *)bytes = 0; }
  char bytes[1024];
};
struct alignas(16) Wide {
  float parts[4];
};
__device__ char arena[64];
struct OwnMemory {
  __device__ static void *operator new(size_t) { return arena; }
  __device__ static void operator delete(void *) {}
  int value;
};

template <class T> __device__ T *make() { return new T; }
template <class T> __device__ void destroy(T *object) { delete object; }
__host__ __device__ char *bytesOnEitherSide(size_t count) { return new char[count]; }

__device__ void *volatile seen;
template <class T> __device__ T *kept(T *pointer) {
  seen = pointer;
  return static_cast<T *>(seen);
}

__global__ void allocate(int *made, size_t bytes) { *made = kept(new char[bytes]) != nullptr; }
__global__ void allocateOnEitherSide(int *made, size_t bytes) {
  *made = kept(bytesOnEitherSide(bytes)) != nullptr;
}
__global__ void allocateByMalloc(int *made, size_t bytes) { *made = kept(malloc(bytes)) != nullptr; }
__global__ void reuse(int *made) {
  for (int round = 0; round < 50; ++round) {
    char *bytes = kept(new char[kMebibyte]);
    Second *base = kept(new Both);
    Element *elements = kept(new Element[1024]);
    *made += bytes && base && elements;
    delete[] bytes;
    delete base;
    delete[] elements;
  }
}
__global__ void inTemplates(int *out) {
  OwnMemory *own = make<OwnMemory>();
  out[0] = (void *)own == arena;
  destroy(own);
  for (int round = 0; round < 50; ++round) {
    Both *both = kept(make<Both>());
    out[1] += both != nullptr;
    destroy(both);
  }
  out[2] = uintptr_t(kept(new Wide[3])) % 16;
  out[3] = *kept(new int(7)) + kept(new int[4]())[3] + kept(new int[2]{1, 2})[1];
}

SCENARIO("new gives null beyond the limit") {
  int *made = newInts();
  allocate<<<1, 1>>>(made, kMebibyte);
  SHOW(valueAt(made));
  allocate<<<1, 1>>>(made, 16 * kMebibyte);
  SHOW(valueAt(made));
  allocateOnEitherSide<<<1, 1>>>(made, 16 * kMebibyte);
  SHOW(valueAt(made));
  SHOW(bytesOnEitherSide(16 * kMebibyte) != nullptr);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 * kMebibyte));
}

SCENARIO("new and malloc share the heap, which a reset empties") {
  for (int round = 0; round < 2; ++round) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 * kMebibyte);
    int *made = newInts();
    allocate<<<1, 1>>>(made, 40 * kMebibyte);
    SHOW(valueAt(made));
    allocateByMalloc<<<1, 1>>>(made, 40 * kMebibyte);
    SHOW(valueAt(made));
    cudaDeviceReset();
  }
}

SCENARIO("delete gives the memory back") {
  int *out = newInts();
  reuse<<<1, 1>>>(out + 4);
  SHOW(valueAt(out + 4));
  inTemplates<<<1, 1>>>(out);
  for (int i = 0; i < 4; ++i)
    SHOW(valueAt(out + i));
}

size_t limitOf(cudaLimit limit) {
  size_t value = 0;
  cudaDeviceGetLimit(&value, limit);
  return value;
}

__global__ void useSharedMemory() {}

int sharedLimit() {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, useSharedMemory);
  return attributes.maxDynamicSharedSizeBytes;
}

SCENARIO("each context has its limits and its heap") {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 * kMebibyte);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
  int *made = newInts();
  allocateByMalloc<<<1, 1>>>(made, 40 * kMebibyte);
  SHOW(valueAt(made));
  CUcontext other;
  cuCtxCreate(&other, nullptr, 0, 0);
  cudaFuncCache cache;
  SHOW(limitOf(cudaLimitMallocHeapSize));
  SHOW(limitOf(cudaLimitStackSize));
  SHOW(cudaDeviceGetCacheConfig(&cache), cache);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 60 * kMebibyte));
  int *madeThere = newInts();
  allocateByMalloc<<<1, 1>>>(madeThere, 40 * kMebibyte);
  SHOW(valueAt(madeThere));
  cuCtxDestroy(other);
  SHOW(limitOf(cudaLimitMallocHeapSize));
}

SCENARIO("a kernel's attributes hold in a second context and after a reset") {
  cudaFuncSetAttribute(useSharedMemory, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
  SHOW(sharedLimit());
  CUcontext other;
  cuCtxCreate(&other, nullptr, 0, 0);
  SHOW(sharedLimit());
  cuCtxDestroy(other);
  SHOW(sharedLimit());
  cudaDeviceReset();
  SHOW(sharedLimit());
  useSharedMemory<<<1, 1, 2048>>>();
  SHOW(cudaGetLastError());
}

SCENARIO("pitched sizes that are empty or overflow") {
  void *memory = &memory;
  size_t pitch = 1;
  SHOW(cudaMallocPitch(&memory, &pitch, SIZE_MAX, 1));
  SHOW(cudaMallocPitch(&memory, &pitch, SIZE_MAX - 100, 2));
  SHOW(cudaMallocPitch(&memory, &pitch, 1ull << 40, 1ull << 40));
  SHOW(cudaMallocPitch(&memory, &pitch, 1ull << 40, 1));
  SHOW(cudaMallocPitch(&memory, &pitch, 1ull << 30, 1ull << 30));
  SHOW(cudaMallocPitch(&memory, &pitch, 1000, 1ull << 40));
  SHOW(cudaMallocPitch(&memory, &pitch, 1000, SIZE_MAX));
  SHOW(cudaMallocPitch(&memory, &pitch, 1000, 0));
  SHOW(pitch);
  SHOW(memory == nullptr);
  cudaPitchedPtr box;
  SHOW(cudaMalloc3D(&box, make_cudaExtent(1000, 1ull << 20, 1ull << 20)));
  SHOW(cudaMalloc3D(&box, make_cudaExtent(1000, SIZE_MAX, 3)));
}

__device__ int plain[4];
__constant__ int constant[4];
__managed__ int managed[4];
__device__ const int fixed[4] = {1, 2, 3, 4};

SCENARIO("the name of a variable is host memory, unless it is managed") {
  cudaPointerAttributes of;
  void *address;
  SHOW(cudaPointerGetAttributes(&of, plain), of.type);
  SHOW(cudaPointerGetAttributes(&of, &constant[1]), of.type);
  SHOW(cudaPointerGetAttributes(&of, fixed), of.type);
  SHOW(cudaPointerGetAttributes(&of, managed), of.type);
  cudaGetSymbolAddress(&address, plain);
  SHOW(cudaPointerGetAttributes(&of, address), of.type);
  cudaGetSymbolAddress(&address, constant);
  SHOW(cudaPointerGetAttributes(&of, address), of.type);
}

SCENARIO("a variable's address names the first context's copy after a second is made") {
  void *first, *second;
  const int one = 1, two = 2;
  cudaGetSymbolAddress(&first, plain);
  cudaMemcpyToSymbol(plain, &one, sizeof one);
  CUcontext other;
  cuCtxCreate(&other, nullptr, 0, 0);
  cudaMemcpyToSymbol(plain, &two, sizeof two);
  cudaGetSymbolAddress(&second, plain);
  SHOW(valueAt(static_cast<int *>(first)));
  SHOW(valueAt(static_cast<int *>(second)));
}

SCENARIO("large pinned buffers start on a page, and a pool's limit is rounded up") {
  void *memory;
  cudaMallocHost(&memory, 1);
  for (int i = 0; i < 3; ++i)
    SHOW(cudaMallocHost(&memory, 4 * kMebibyte), uintptr_t(memory) % 4096);
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.maxSize = 1000;
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  SHOW(cudaMallocFromPoolAsync(&memory, 30 * kMebibyte, pool, 0));
  SHOW(cudaMallocFromPoolAsync(&memory, 4 * kMebibyte, pool, 0));
}

int main() { runScenarios(); }
