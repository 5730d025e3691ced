// Locals of unusual kinds stay each thread's own across a barrier.
#include <cassert>

__managed__ int out[64];

__global__ void anonymous() {
  union {
    int whole;
    unsigned bits;
  };
  bits = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = whole;
}

struct Counter {
  int *count;
  __device__ ~Counter() { atomicAdd(count, 1); }
};

__global__ void destroyed(int *count) {
  Counter counter{count};
  __syncthreads();
}

struct Pair {
  int a, b;
};

__global__ void bound() {
  const int a = threadIdx.x, next = a + 1;
  __shared__ Pair pair;
  if (threadIdx.x == 0) pair = {7, 8};
  __syncthreads();
  if (auto &[a, b] = pair; b > 2) {
    __syncthreads();
    out[threadIdx.x] = next + a;
  }
}

__global__ void counted() {
  const int i = threadIdx.x + __COUNTER__;
  out[threadIdx.x] = i;
  __syncthreads();
  out[threadIdx.x] -= i;
}

__global__ void large() {
  int values[2100];
  for (int i = 0; i < 2100; ++i) values[i] = i + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = values[7 * threadIdx.x];
}

__global__ void restricted(int *__restrict__ own) {
  own += threadIdx.x;
  int *const __restrict__ same = own + *own * 0;
  __syncthreads();
  *same = 11;
}

__global__ void constant() {
  int values[4] = {int(threadIdx.x)};
  constexpr int kCount = sizeof values / sizeof values[0];
  __syncthreads();
  out[threadIdx.x] = values[kCount - 4];
}

__global__ void spelt() {
  int(own) = out[threadIdx.x];
  char text[8] = {"ab"};
  text[2] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = own + text[2];
}

namespace other {
struct uint3 {};
__global__ void hidden() { out[threadIdx.x] = 2 * threadIdx.x; }
} // namespace other

int fifth() {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return out[5];
}

int main() {
  anonymous<<<1, 64>>>();
  assert(fifth() == 5);
  destroyed<<<1, 64>>>(out + 5);
  assert(fifth() == 69);
  bound<<<1, 64>>>();
  assert(fifth() == 13);
  counted<<<1, 64>>>();
  assert(fifth() == 0);
  large<<<1, 64>>>();
  assert(fifth() == 40);
  restricted<<<1, 64>>>(out);
  assert(fifth() == 11);
  constant<<<1, 64>>>();
  assert(fifth() == 5);
  spelt<<<1, 64>>>();
  assert(fifth() == 10);
  other::hidden<<<1, 64>>>();
  assert(fifth() == 10);
}
