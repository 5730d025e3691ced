// Blocks wait for later blocks, for earlier ones and for the host, and all get to run.
#include <cassert>
#include <cstdio>

constexpr int BLOCKS = 40;
__device__ unsigned arrived;
__device__ int values[BLOCKS], prefixes[600], ready[600];

__global__ void handMadeGridBarrier() {
  __shared__ int mine;
  if (threadIdx.x == 0) {
    values[blockIdx.x] = mine = 3 * blockIdx.x;
    __threadfence();
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) < BLOCKS) {
    }
    __threadfence();
  }
  __syncthreads();
  assert(mine == 3 * blockIdx.x && values[threadIdx.x % BLOCKS] == 3 * (threadIdx.x % BLOCKS));
}

__global__ void lookBack() {
  if (threadIdx.x != 5)
    return;
  const int block = blockIdx.x;
  while (block > 0 && *(volatile int *)&ready[block - 1] == 0)
    __nanosleep(20);
  __threadfence();
  prefixes[block] = block + (block > 0 ? prefixes[block - 1] : 0);
  assert(prefixes[block] == block * (block + 1) / 2);
  __threadfence();
  atomicExch(&ready[block], 1);
}

struct Mailbox {
  volatile int turn;
  int data;
};

__global__ void answerHost(Mailbox *mailbox) {
  for (int round = 0; round < 3; round++) {
    while (mailbox->turn != 2 * round + 1) {
    }
    __threadfence_system();
    mailbox->data *= 2;
    __threadfence_system();
    mailbox->turn = 2 * round + 2;
  }
}

int main() {
  handMadeGridBarrier<<<BLOCKS, 160>>>();
  lookBack<<<600, 32>>>();

  Mailbox *mailbox;
  cudaHostAlloc(&mailbox, sizeof *mailbox, cudaHostAllocMapped);
  mailbox->turn = mailbox->data = 0;
  answerHost<<<1, 1>>>(mailbox);
  for (int round = 0; round < 3; round++) {
    mailbox->data += 1;
    __sync_synchronize();
    mailbox->turn = 2 * round + 1;
    while (mailbox->turn != 2 * round + 2 && cudaStreamQuery(0) == cudaErrorNotReady) {
    }
    __sync_synchronize();
  }
  assert(mailbox->data == 14);
  return cudaFreeHost(mailbox) != cudaSuccess;
}
