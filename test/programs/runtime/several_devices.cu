// flags: -rdc=true
// What each of several devices has of its own, and how copies order their work. It checks itself.
#undef NDEBUG
#include <cassert>
#include <cstdlib>
#include <cu2cpp/stream_work.h>
#include <cuda.h>

#define OK(call) assert((call) == cudaSuccess)

__device__ int variable = 10;

template <class T> __device__ T nextTicket() {
  static T ticket = 100;
  return ticket++;
}

__global__ void takeTicket(int *out) { *out = nextTicket<int>(); }

__global__ void storeLate(int *out, int value) {
  for (int i = 0; i < 50; ++i)
    __nanosleep(1000000);
  *out = value;
}

/// Hands a counter to the other device and back, and adds to its own variable each time.
__global__ void passBall(volatile int *ball, int parity, int step) {
  for (int round = 0; round < 20; ++round) {
    while (*ball != 2 * round + parity) {
    }
    if (threadIdx.x == 0)
      atomicAdd(&variable, step);
    __syncthreads();
    if (threadIdx.x == 0 && atomicAdd(const_cast<int *>(ball) + 1, 1) % gridDim.x == gridDim.x - 1)
      *ball = *ball + 1;
  }
}

__global__ void nameDevice(int *out) { cudaGetDevice(out); }
__global__ void allocate(int *out, size_t bytes) { *out = malloc(bytes) != nullptr; }

texture<int> reference;
__global__ void fetch(int *out) { *out = tex1Dfetch(reference, 0); }

int *cells[2];

int resultOn(int device) {
  int value = 0;
  OK(cudaMemcpy(&value, cells[device], sizeof value, cudaMemcpyDefault));
  return value;
}

int ticketOn(int device) {
  OK(cudaSetDevice(device));
  takeTicket<<<1, 1>>>(cells[device]);
  return resultOn(device);
}

void staticVariables() {
  assert(ticketOn(0) == 100 && ticketOn(0) == 101 && ticketOn(1) == 100 && ticketOn(0) == 102);
  OK(cudaSetDevice(1));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&cells[1], sizeof(int)));
  assert(ticketOn(1) == 100 && ticketOn(0) == 103);
}

void kernelsThatWaitForEachOther() {
  int *ball;
  OK(cudaMallocManaged(&ball, 2 * sizeof(int)));
  ball[0] = ball[1] = 0;
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    passBall<<<3, 32>>>(ball, device, device + 1);
  }
  for (int device : {0, 1}) {
    int value;
    OK(cudaSetDevice(device));
    OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    assert(value == 10 + 60 * (device + 1));
  }
}

__constant__ int table[2] = {5, 6};

struct Pointers {
  int *own;
  const int *other, *const *stored;
};

__global__ void addOthers(Pointers pointers) {
  *pointers.own += *pointers.other + (*pointers.stored)[1];
  variable *= pointers.own == &variable ? 2 : 0;
}

void addressesOfVariables() {
  int *address[2], **stored, value;
  const auto valueOn = [&](int device) {
    OK(cudaSetDevice(device));
    OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    return value;
  };
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    OK(cudaGetSymbolAddress((void **)&address[device], variable));
    OK(cudaMemcpyToSymbol(variable, &(value = device + 1), sizeof value));
  }
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, address[1]));
  assert(attributes.type == cudaMemoryTypeDevice && attributes.device == 1);

  OK(cudaDeviceEnablePeerAccess(0, 0));
  OK(cudaMallocManaged(&stored, sizeof *stored));
  OK(cudaGetSymbolAddress((void **)stored, table));
  addOthers<<<1, 1>>>({address[1], address[0], stored});
  assert(valueOn(1) == 2 * (2 + 1 + 6) && valueOn(0) == 1);

  OK(cudaMemcpyPeer(address[0], 0, address[1], 1, sizeof(int)));
  OK(cudaMemset(address[1], 0, sizeof(int)));
  OK(cu2cpp::enqueueWork(nullptr, [own = address[0]] { ++*own; })); // As a library does.
  assert(valueOn(0) == 19 && valueOn(1) == 0);

  OK(cudaDeviceReset());
  OK(cudaMalloc(&cells[1], sizeof(int)));
  OK(cudaGetSymbolAddress((void **)&address[1], variable));
  OK(cudaMemcpy(&value, address[1], sizeof value, cudaMemcpyDeviceToHost));
  assert(value == 10 && valueOn(0) == 19);
}

__device__ int counters[3000];
int hostCounter; // It may lie in one page with the device's variables.

__global__ void countBothWays(int *const *stored) {
  atomicAdd(stored[0], 1), atomicAdd(&variable, 1);
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  stored[1][at] += 1;
  __syncthreads();
  counters[at] *= 2;
}

/// A stored address and the variable's name lead to the same memory, within one kernel too.
void storedAddresses() {
  int **stored[2];
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    OK(cudaMallocManaged(&stored[device], 2 * sizeof(int *)));
    OK(cudaGetSymbolAddress((void **)&stored[device][0], variable));
    OK(cudaGetSymbolAddress((void **)&stored[device][1], counters));
    OK(cudaMemset(stored[device][0], 0, sizeof(int)));
  }
  for (int device : {0, 1, 0, 1, 1}) {
    OK(cudaSetDevice(device));
    countBothWays<<<30, 100>>>(stored[device]);
    for (int i = 0; i < 1000000; ++i)
      __atomic_fetch_add(&hostCounter, 1, __ATOMIC_RELAXED);
  }
  for (int device : {0, 1}) {
    int sum, last;
    OK(cudaSetDevice(device));
    OK(cudaMemcpyFromSymbol(&sum, variable, sizeof sum));
    OK(cudaMemcpy(&last, stored[device][1] + 2999, sizeof last, cudaMemcpyDeviceToHost));
    assert(sum == 6000 * (2 + device) && last == (device == 0 ? 6 : 14));
  }
  assert(hostCounter == 5000000);
}

void mappedMemory() {
  constexpr size_t kGranule = 2 << 20;
  OK(cudaSetDevice(0));
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory;
  CUdeviceptr start;
  assert(!cuMemCreate(&memory, kGranule, &properties, 0) && !cuMemAddressReserve(&start, kGranule, 0, 0, 0));
  assert(!cuMemMap(start, kGranule, 0, memory, 0) && !cuMemSetAccess(start, kGranule, &access, 1));
  storeLate<<<1, 1>>>((int *)start, 8);
  OK(cudaSetDevice(1));
  OK(cudaMemcpyPeer(cells[1], 1, (int *)start, 0, sizeof(int)));
  assert(resultOn(1) == 8);
}

void copies() {
  cudaStream_t apart;
  OK(cudaSetDevice(1));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  storeLate<<<1, 1, 0, apart>>>(cells[1], 1);
  OK(cudaSetDevice(0));
  OK(cudaMemcpy(cells[0], cells[1], sizeof(int), cudaMemcpyDeviceToDevice));
  assert(resultOn(0) == 1);

  // The other device's later work follows the copy, which follows this device's earlier work.
  storeLate<<<1, 1>>>(cells[0], 2);
  OK(cudaMemcpyAsync(cells[1], cells[0], sizeof(int), cudaMemcpyDefault));
  OK(cudaSetDevice(1));
  assert(resultOn(1) == 2);

  storeLate<<<1, 1>>>(cells[1], 3);
  OK(cudaSetDevice(0));
  assert(resultOn(1) == 3);
}

void limitsAndHeaps() {
  OK(cudaSetDevice(1));
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    allocate<<<1, 1>>>(cells[device], 16 << 20);
    assert(resultOn(device) == device);
    nameDevice<<<1, 1>>>(cells[device]);
    assert(resultOn(device) == device);
  }
}

void textureReferences() {
  for (int device : {0, 1}) {
    int *texels, value = 40 + device;
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&texels, sizeof value));
    OK(cudaMemcpy(texels, &value, sizeof value, cudaMemcpyHostToDevice));
    OK(cudaBindTexture(nullptr, reference, texels, sizeof value));
  }
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    fetch<<<1, 1>>>(cells[device]);
    assert(resultOn(device) == 40 + device);
  }
}

int main() {
  setenv("CU2CPP_DEVICES", "3", 1);
  setenv("CUDA_VISIBLE_DEVICES", "2,0", 1);
  int count, bus;
  OK(cudaGetDeviceCount(&count));
  OK(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, 0));
  assert(count == 2 && bus == 3);
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&cells[device], sizeof(int)));
  }
  staticVariables();
  kernelsThatWaitForEachOther();
  addressesOfVariables();
  storedAddresses();
  mappedMemory();
  copies();
  limitsAndHeaps();
  textureReferences();
}
