// Runs the scenario that its argument names. A comment "// SCENARIO: CHECK" marks each line where a
// report must start; a scenario must cause no other report.
#include <algorithm>
#include <cooperative_groups.h>
#include <string>

constexpr unsigned ALL = 0xffffffff;
__constant__ int table[8];
__device__ int flag;
float hostGlobal[32];

template <class T> __device__ void fill(T *array, int count) {
  for (int i = 0; i < count; i++)
    array[i] = T(i); // local-pointer: out-of-bounds
}
__global__ void localPointer(int *out, int count) {
  int scratch[6];
  fill(scratch, count);
  out[threadIdx.x] = scratch[2];
}
__global__ void dynamicShared(int *out) {
  extern __shared__ int dynamic[];
  dynamic[threadIdx.x] = 1; // dynamic-shared: out-of-bounds
}
template <int N> __global__ void innerIndex(int *out) {
  __shared__ int tile[N][N];
  tile[0][threadIdx.x] = 1;                  // inner-index: out-of-bounds
  out[threadIdx.x] = table[threadIdx.x + 4]; // inner-index: out-of-bounds
}
// Atomics on 16 bytes are checked, and order accesses, as the smaller ones do.
__global__ void strayWideAtomics(int4 *slots) {
  int4 local = {};
  atomicExch(slots + 16, int4{});               // wide-stray: out-of-bounds
  atomicCAS(slots + 16, int4{}, int4{});        // wide-stray: out-of-bounds
  atomicExch((int4 *)&slots->z, int4{});        // wide-stray: misaligned
  atomicCAS((int4 *)&slots->z, int4{}, int4{}); // wide-stray: misaligned
  atomicExch(&local, int4{});                   // wide-stray: wrong-memory-space
}
__global__ void racingWideAtomics(int4 *slots) {
  if (blockIdx.x == 0)
    slots[0].w = slots[1].w = 1;
  else {
    atomicExch(slots, int4{});            // wide-race: global-race
    atomicCAS(slots + 1, int4{}, int4{}); // wide-race: global-race
  }
  atomicExch_block(slots + 2, int4{1, 2, 3, int(blockIdx.x)}); // wide-race: global-race
}
__global__ void wideSignal(int4 *slots, bool fences) {
  if (blockIdx.x == 0) {
    slots[1].x = 7;
    if (fences)
      __threadfence();
    atomicExch(slots, int4{1, 2, 3, 4});
  } else {
    while (atomicCAS(slots, int4{}, int4{}).w != 4) {
    }
    slots[2].x = slots[1].x; // wide-signal: global-race
  }
}
__global__ void before(int *out) {
  out[threadIdx.x - 1] = 1; // before: out-of-bounds
}
__global__ void copies(char *out) {
  const char text[4] = "abc";
  memcpy(out + 253, text, sizeof text); // memcpy: out-of-bounds
}
__global__ void longFill(int *out, size_t bytes) {
  memset(out, 0, bytes); // long-memset: out-of-bounds
}
__global__ void heap(int *out) {
  int *block = new int[4];
  block[4] = 1; // heap: out-of-bounds
  block[0] = 1;
  delete[] block;
  *out = block[0];                // heap: use-after-free
  delete[] block;                 // heap: use-after-free
  out[1] = !malloc(*out * 0 + 8); // heap: leak
}
__global__ void scalar(char *bytes) {
  *(int *)(bytes + 2) = 1;                         // scalar: misaligned
  ((float4 *)(bytes + 8))[1] = float4();           // scalar: misaligned
  *(float2 *)bytes = __ldg((float2 *)(bytes + 4)); // scalar: misaligned
}
struct Span {
  float *data;
};
__global__ void throughStruct(Span span, int *out) {
  *out = span.data[3]; // struct: host-pointer-on-device
}
__global__ void swaps(int *data) {
  std::swap(data[threadIdx.x], data[threadIdx.x + 1]); // swap: global-race
}
__global__ void bytes(int step) {
  __shared__ char letters[64];
  letters[threadIdx.x / step] = threadIdx.x; // bytes: shared-race
}
__global__ void publish(int *data, bool fences) {
  if (blockIdx.x == 0) {
    data[0] = 7;
    if (fences)
      __threadfence();
    else
      __threadfence_block();
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {
    }
    __threadfence();
    data[1] = data[0]; // no-fence: global-race
  }
}
__global__ void lastBlockResets(unsigned *tickets, bool counts) {
  __threadfence();
  if (counts ? atomicInc(tickets, gridDim.x) == gridDim.x - 1 : blockIdx.x == gridDim.x - 1)
    *tickets = 0; // no-ticket: global-race
  else if (!counts)
    atomicInc(tickets, gridDim.x);
}
__global__ void volatileSum(volatile int *total) {
  *total = *total + 1; // volatile: global-race
}
__global__ void halfWarpSync(int *out, unsigned mask) {
  __shared__ int slots[32];
  slots[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? mask : ~mask | (mask == ALL ? ALL : 0));
  out[threadIdx.x] = slots[0]; // syncwarp: shared-race
}
__device__ void wait() { __syncthreads(); }
__global__ void barrierInCallee() {
  if (threadIdx.x < 32)
    wait(); // callee-barrier: barrier-divergence
  else
    wait();
}
__global__ void partialSum(int *out, int count, bool guards) {
  const unsigned mask = __ballot_sync(ALL, threadIdx.x < count);
  if (threadIdx.x >= count)
    return;
  int sum = 1;
  for (int distance = 16; distance > 0; distance /= 2)
    if (guards) {
      const int other = __shfl_down_sync(mask, sum, distance);
      if (threadIdx.x + distance < count)
        sum += other;
    } else {
      sum += __shfl_down_sync(mask, sum, distance); // absent-lane: warp-mask
    }
  if (threadIdx.x == 0)
    *out = sum;
}
__global__ void halfSum(int *out) {
  int sum = 1;
  for (int distance = 8; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffff, sum, distance);
  if (threadIdx.x == 0)
    *out = sum;
}
struct Padded {
  char tag;
  double value;
};
__global__ void padding(Padded *pairs) {
  pairs[0].tag = 'a';
  pairs[0].value = 1;
  pairs[1] = pairs[0];
}
// Many threads read each word, which lets the checker pass over most reads. One late block races.
__global__ void manyReaders(int *data, unsigned sharedWriter, unsigned globalWriter) {
  __shared__ int limit;
  if (threadIdx.x == 0)
    limit = 0;
  __syncthreads();
  int sum = limit + data[0];
  __syncthreads();
  if (threadIdx.x > 4)
    sum += limit;
  if (blockIdx.x == sharedWriter && threadIdx.x == 63)
    limit = sum; // many-readers: shared-race
  if (blockIdx.x == globalWriter && threadIdx.x == 0)
    data[0] = sum + 1; // many-readers: global-race
}
// An optimiser would drop the first three accesses, and give each branch its own barrier.
__global__ void optimisable(int *data, int far) {
  [[maybe_unused]] const int unused = data[far]; // optimisable: out-of-bounds
  data[far + threadIdx.x] = 1;                   // optimisable: out-of-bounds
  data[far + threadIdx.x] = 2;                   // optimisable: out-of-bounds
  if (threadIdx.x % 2 == 0)
    data[threadIdx.x] = 3;
  __syncthreads();
  if (threadIdx.x % 2 == 0)
    data[threadIdx.x + 1] = 4;
}
__global__ void oneLine() {
  threadIdx.x < 32 ? __syncthreads() : __syncthreads(); // one-line: barrier-divergence
}
// Each block leaves out one more element, and one instruction reads them all.
__global__ void laterBlock(int *out) {
  __shared__ short halves[32];
  if (threadIdx.x + blockIdx.x < 32)
    halves[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x * 32 + threadIdx.x] = halves[threadIdx.x]; // later-block: uninitialized
}
__global__ void freedInLoop(int *out) {
  int *block = new int(0);
  for (int round = 0; round < 3; round++) {
    out[round] = *block; // freed-in-loop: use-after-free
    if (round == 1)
      delete block;
  }
}
__global__ void sum(const int *in, int *out) {
  for (int i = 0; i < 8; i++)
    *out += in[i]; // copied-gap: uninitialized
}
__global__ void sameValue(int *found) { *found = 1; }
__global__ void store(int *out) { out[threadIdx.x] = threadIdx.x; }

void runClean(int *data) {
  localPointer<<<1, 4>>>(data, 6);
  bytes<<<1, 64>>>(1);
  publish<<<2, 1>>>(data, true);
  lastBlockResets<<<4, 1>>>((unsigned *)data + 40, true);
  halfWarpSync<<<1, 32>>>(data, ALL);
  partialSum<<<1, 32>>>(data, 20, true);
  halfSum<<<1, 16>>>(data);
  sameValue<<<4, 64>>>(data);
  manyReaders<<<6, 64>>>(data, 6, 6);
  Padded *pairs, copied[2];
  cudaMalloc(&pairs, sizeof copied);
  padding<<<1, 1>>>(pairs);
  cudaMemcpy(copied, pairs, sizeof copied, cudaMemcpyDeviceToHost);
  cudaFree(pairs);
}

int main(int, char **argv) {
  const std::string scenario = argv[1];
  int *data, *pinned, host[65] = {};
  cudaMalloc(&data, 64 * sizeof(int));
  cudaMallocHost(&pinned, 64 * sizeof(int));
  if (scenario != "copy-back")
    cudaMemset(data, 0, 64 * sizeof(int));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

  if (scenario == "clean" || scenario == "wide-signal")
    wideSignal<<<2, 1>>>((int4 *)data, scenario == "clean"), cudaMemset(data, 0, 3 * sizeof(int4));
  if (scenario == "clean")
    runClean(data);
  if (scenario == "wide-stray")
    strayWideAtomics<<<1, 1>>>((int4 *)data);
  if (scenario == "wide-race")
    racingWideAtomics<<<2, 1>>>((int4 *)data);
  if (scenario == "local-pointer")
    localPointer<<<1, 4>>>(data, 7);
  if (scenario == "dynamic-shared")
    dynamicShared<<<1, 32, 32>>>(data);
  if (scenario == "inner-index")
    innerIndex<4><<<1, 5>>>(data);
  if (scenario == "before")
    before<<<1, 32>>>(data);
  if (scenario == "memcpy")
    copies<<<1, 1>>>((char *)data);
  if (scenario == "long-memset")
    longFill<<<1, 1>>>(data, 257);
  if (scenario == "heap")
    heap<<<1, 1>>>(data);
  if (scenario == "scalar")
    scalar<<<1, 1>>>((char *)data);
  if (scenario == "struct")
    throughStruct<<<1, 1>>>(Span{hostGlobal}, data);
  if (scenario == "bytes")
    bytes<<<1, 64>>>(2);
  if (scenario == "no-fence")
    publish<<<2, 1>>>(data, false);
  if (scenario == "no-ticket")
    lastBlockResets<<<4, 1>>>((unsigned *)data, false);
  if (scenario == "volatile")
    volatileSum<<<4, 1>>>(data);
  if (scenario == "syncwarp")
    halfWarpSync<<<1, 32>>>(data, 0xffff);
  if (scenario == "callee-barrier")
    barrierInCallee<<<1, 64>>>();
  if (scenario == "absent-lane")
    partialSum<<<1, 32>>>(data, 20, false);
  if (scenario == "many-readers")
    manyReaders<<<6, 64>>>(data, 3, 6), manyReaders<<<6, 64>>>(data, 6, 5);
  if (scenario == "optimisable")
    optimisable<<<1, 8>>>(data, 64);
  if (scenario == "one-line")
    oneLine<<<1, 64>>>();
  if (scenario == "later-block")
    laterBlock<<<2, 32>>>(data);
  if (scenario == "freed-in-loop")
    freedInLoop<<<1, 1>>>(data);
  if (scenario == "copied-gap") {
    int *part;
    cudaMalloc(&part, 8 * sizeof(int));
    store<<<1, 7>>>(part);
    cudaMemcpy(data, part, 8 * sizeof(int), cudaMemcpyDeviceToDevice);
    sum<<<1, 1>>>(data, data + 8);
    cudaFree(part);
  }
  if (scenario == "swap")
    swaps<<<1, 8>>>(data);
  if (scenario == "long-copy")
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice); // long-copy: out-of-bounds
  if (scenario == "copy-back") {
    store<<<1, 63>>>(data);
    cudaMemcpy(host, data, 64 * sizeof(int), cudaMemcpyDeviceToHost); // copy-back: uninitialized
  }
  if (scenario == "frees") {
    cudaFree(pinned); // frees: use-after-free
    free(data);       // frees: use-after-free
  }
  if (scenario == "host-fill")
    std::fill(data, data + 4, 1); // host-fill: device-pointer-on-host
  if (scenario == "async-copy") {
    cudaDeviceSynchronize();
    cudaMemcpyAsync(data, pinned, 64 * sizeof(int), cudaMemcpyHostToDevice, stream);
    pinned[9] = 1; // async-copy: stream-race
  }
  if (scenario == "unordered")
    cudaMemcpyAsync(pinned, data, 4, cudaMemcpyDeviceToHost, stream); // unordered: stream-race
  cudaFree(data);
  cudaFreeHost(pinned);
}
