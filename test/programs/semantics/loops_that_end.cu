// lowered: all
// Loops around atomics that end with no help from another thread need no fibers.
#include <cstdio>
#include <cuda/atomic>

constexpr int kItems = 300;
struct Queue { int next, done; };
__managed__ int counter, total, items[kItems];
__managed__ float best;
__managed__ Queue queue;

__global__ void tickets(int *next, int *sum) {
  for (int i; (i = atomicAdd(next, 1)) < kItems;) atomicAdd(sum, i);
}
__global__ void appends(int *next, int *length, int *list) {
  for (int i; (i = atomicAdd(next, 1)) < kItems;) list[atomicAdd(length, 1)] = i;
}
__global__ void fields(Queue *queues) {
  Queue *work = queues + blockIdx.y;
  for (int i; (i = atomicAdd(&work->next, 1)) < kItems;) atomicAdd(&work->done, i);
}
__global__ void countsDown(int *next, int *sum) {
  for (int i = atomicSub(next, 1); i > -kItems; i = atomicSub(next, 1)) atomicAdd(sum, -i);
}
__global__ void blockTickets(Queue *work) {
  __shared__ int first;
  while (true) {
    if (threadIdx.x == 0) first = atomicAdd(&work->next, blockDim.x);
    __syncthreads();
    if (first >= kItems) break;
    if (first + threadIdx.x < kItems) atomicAdd(&work->done, first + threadIdx.x);
    __syncthreads();
  }
}
__global__ void warpTickets(int *next, int *sum) {
  for (;;) {
    int first = 0;
    if (threadIdx.x % 32 == 0) first = atomicAdd(next, warpSize);
    const int i = __shfl_sync(~0u, first, 0) + threadIdx.x % 32;
    if (i - int(threadIdx.x % 32) >= kItems) return;
    if (i < kItems) atomicAdd(sum, i);
  }
}
__global__ void retries(int *sum) {
  for (int i = threadIdx.x; i < kItems; i += blockDim.x) {
    int old = *sum, assumed;
    do {
      assumed = old;
      old = atomicCAS(sum, assumed, assumed + i);
    } while (assumed != old);
  }
}
__global__ void raises(float *most) {
  const float mine = threadIdx.x;
  float old = *most;
  while (old < mine)
    old = __int_as_float(atomicCAS((int *)most, __float_as_int(old), __float_as_int(mine)));
}
__global__ void exchanges(int *sum) {
  cuda::atomic_ref<int> word(*sum);
  for (int i = threadIdx.x; i < kItems; i += blockDim.x)
    for (int seen = 0; !word.compare_exchange_weak(seen, seen + i);) {}
}
__global__ void claims(int *slots, int *sum) {
  for (int i = 0; i < kItems; ++i)
    if (atomicCAS(&slots[i], 0, 1) == 0) {
      atomicAdd(sum, i);
      if (i == kItems - 1) break;
    }
}
__global__ void probes(int *table, int *sum) {
  for (int key = threadIdx.x + 1; key < kItems; key += blockDim.x) {
    int slot = key % 7;
    while (true) {
      const int found = atomicCAS(&table[slot], 0, key);
      if (found == 0) atomicAdd(sum, key);
      if (found == 0 || found == key) break;
      slot = (slot + 1) % kItems;
    }
  }
}

int failures = 0;
void expect(const char *name, const int &sum) {
  if (cudaDeviceSynchronize() != cudaSuccess || sum != kItems * (kItems - 1) / 2) {
    printf("%s: %d\n", name, sum);
    ++failures;
  }
  counter = total = 0;
}

int main() {
  tickets<<<2, 64>>>(&counter, &total), expect("tickets", total);
  countsDown<<<2, 64>>>(&counter, &total), expect("countsDown", total);
  blockTickets<<<2, 64>>>(&queue), expect("blockTickets", queue.done);
  queue = {};
  fields<<<2, 64>>>(&queue), expect("fields", queue.done);
  warpTickets<<<2, 64>>>(&counter, &total), expect("warpTickets", total);
  retries<<<1, 64>>>(&total), expect("retries", total);
  exchanges<<<1, 64>>>(&total), expect("exchanges", total);
  claims<<<2, 64>>>(items, &total), expect("claims", total);
  cudaMemset(items, 0, sizeof items);
  probes<<<2, 64>>>(items, &total), expect("probes", total);
  appends<<<2, 64>>>(&counter, &total, items), cudaDeviceSynchronize();
  int listed = 0;
  for (int i = 0; i < total; ++i) listed += items[i];
  expect("appends", listed);
  raises<<<2, 64>>>(&best);
  return failures + (cudaDeviceSynchronize() != cudaSuccess || best != 63);
}
