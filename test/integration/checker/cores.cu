// Grids that are large enough to be checked on several cores. Runs the scenario that its argument
// names, as defects.cu does, and prints a checksum of memory. That and the reports must not depend
// on the number of cores.
#include <cstdio>
#include <cstring>

constexpr int kBlocks = 96, kThreads = 64, kCount = kBlocks * kThreads;

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Each OS thread has stacks of its own.
__global__ void showStack(size_t *stacks) {
  int local;
  if (threadIdx.x == 0)
    stacks[blockIdx.x] = size_t(&local);
}

// The kernels update memory in place, so a write that was not undone changes the checksum.
__global__ void smooth(const int *in, int *out) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = in[(rank() + 300) % kCount] + in[threadIdx.x];
  __syncthreads();
  out[rank()] += tile[kThreads - 1 - threadIdx.x];
}

// Tickets and rounding both show the order of atomics.
__global__ void takeTickets(int *out, int *next, float *sum) {
  out[atomicAdd(next, 1)] += rank();
  atomicAdd(sum, 1.f / (1 + rank()));
}

// Neighbouring blocks write different bytes of one word.
__global__ void addToBytes(char *bytes) {
  if (threadIdx.x < 3)
    bytes[3 * blockIdx.x + threadIdx.x] += 1;
}

// Blocks that all store one value do not race, but only one core can tell.
__global__ void raiseFlag(int *out, int *flag) {
  out[rank()] += 1;
  *flag = 1;
}

__global__ void speak(int *out) {
  out[rank()] += 1;
  if (threadIdx.x == 0 && blockIdx.x % 16 == 0)
    printf("block %d\n", blockIdx.x);
}

__global__ void overrun(int *out) {
  out[rank() + 1] += 1; // overrun: out-of-bounds
}

// Only the first and the last block meet, so the race is usually between two workers.
__global__ void meetAtEnds(int *out, int *spare) {
  out[rank()] += 1;
  if (rank() == 0)
    *spare = 7;
  if (rank() == kCount - 1)
    out[rank()] += *spare; // ends: global-race
}

__global__ void readBesideAtomic(int *out, int *spare) {
  if (rank() == 0)
    atomicAdd(spare, 1);
  if (rank() == kCount - 1)
    out[0] += *spare; // peek: global-race
}

// The first run must not leave the word counted as written.
__global__ void addToUnset(int *out) {
  out[rank()] += 1; // unset: uninitialized
}

__global__ void readAll(const int *in, int *out) { out[rank()] += in[threadIdx.x]; }

// On one core the first block fails before any other starts.
__global__ void failOrLoop(int *out) {
  while (blockIdx.x != 0) {
  }
  for (int i = 0; i < 20000; ++i)
    out[threadIdx.x] += i;
  __trap();
}

// Waits for a running kernel in a way that gives the checker no order.
__attribute__((no_sanitize("thread"), noinline)) void awaitUnseen(volatile int &word, int before) {
  while (word == before) {
  }
}

bool usesTwoStacks() {
  size_t *stacks;
  cudaMallocManaged(&stacks, kBlocks * sizeof *stacks);
  // A helper may come too late for any one launch.
  bool found = false;
  for (int launch = 0; launch < 20000 && !found; ++launch) {
    showStack<<<kBlocks, kThreads>>>(stacks);
    cudaDeviceSynchronize();
    for (int block = 1; block < kBlocks; ++block)
      found = found || stacks[block] != stacks[0];
  }
  cudaFree(stacks);
  return found;
}

int main(int, char **arguments) {
  const auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
  if (is("stacks"))
    return usesTwoStacks() ? 0 : 3;
  int *in, *out, *spare, *unset;
  cudaMallocHost(&in, kCount * sizeof *in);
  cudaMallocManaged(&out, kCount * sizeof *out);
  cudaMallocManaged(&spare, 2 * sizeof *spare);
  cudaMalloc(&unset, kCount * sizeof *unset);
  for (int i = 0; i < kCount; ++i)
    in[i] = out[i] = i;
  spare[0] = spare[1] = 0;

  if (is("clean") || is("results"))
    for (int round = 0; round < 4; ++round) {
      smooth<<<kBlocks, kThreads>>>(in, out);
      cudaMemsetAsync(spare, 0, sizeof *spare);
      takeTickets<<<kBlocks, kThreads>>>(out, spare, (float *)spare + 1);
      addToBytes<<<kBlocks, kThreads>>>((char *)out);
      raiseFlag<<<kBlocks, kThreads>>>(out, spare);
    }
  if (is("results"))
    speak<<<kBlocks, kThreads>>>(out);
  if (is("overrun"))
    overrun<<<kBlocks, kThreads>>>(out);
  if (is("ends"))
    meetAtEnds<<<kBlocks, kThreads>>>(out, spare);
  if (is("peek"))
    readBesideAtomic<<<kBlocks, kThreads>>>(out, spare);
  if (is("unset")) {
    cudaMemset(unset, 0, (kCount - 1) * sizeof *unset);
    addToUnset<<<kBlocks, kThreads>>>(unset);
  }
  if (is("reuse")) {
    readAll<<<kBlocks, kThreads>>>(in, out);
    awaitUnseen(out[kCount - 1], kCount - 1);
    in[5] = 0; // reuse: stream-race
  }
  if (is("loop"))
    failOrLoop<<<kBlocks, kThreads>>>(out);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 4;

  unsigned checksum = spare[1];
  for (int i = 0; i < kCount; ++i)
    checksum = 31 * checksum + out[i];
  if (!is("clean"))
    printf("%x\n", checksum);
  cudaFreeHost(in), cudaFree(out), cudaFree(spare), cudaFree(unset);
}
